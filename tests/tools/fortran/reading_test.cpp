#include "support/error.hpp"
#include "support/text.hpp"
#include "tests/harness/catch.hpp"
#include "tests/tools/fortran/runs.hpp"

#include <algorithm>

using namespace lamarck;
using namespace lamarck::tools::fortran;
using namespace lamarck::testing;

namespace {

const std::string k_nest = "do i = 1, n\n  do j = 1, n\n    a(i, j) = 0\n  end do\nend do\n";
const std::string k_carried_nest = "do i = 1, n; do j = 1, n; s = s / 2 + a(i, j); end do; end do\n";
const std::string k_store = "module store\ninteger, parameter :: n = 4\nreal :: a(n, n)\nend module\n";

std::string rewritten(const std::string& text)
{
    const Files files{{"a.f90", text}};
    const Sources sources(files);
    return after(files, sources, possible(sources))[0].bytes;
}

std::string why_unreadable(const std::string& text, const std::string& name = "a.f90")
{
    const Sources sources(Files{{name, text}, {"good.f90", "real a(9, 9)\n" + k_nest + "end\n"}});
    REQUIRE(sources.unreadable().size() == 1);
    CHECK(sources.loops().size() == 2);
    return sources.unreadable()[0].text();
}

} // namespace

TEST_CASE("Fortran loops and routines come with their lines and facts", "[fortran]")
{
    const Sources sources(Files{{"a.f90", R"(module m
contains
  subroutine s(a, b, c, pick, n, h)
    use mpi
    real :: a(n, n), b(n, n), c(n)
    integer :: pick(n)
    do j = 1, n
      do i = 1, n
        next = i + 1
        a(i, j) = b(j, next) / c(pick(i)) + c(j) + i / 2 + 1 / h
      end do
      write(*, *) j, c(j)
      write(*, *) (c(i), i = 1, n)
      call MPI_Send(c, n, MPI_REAL, 0, 0, MPI_COMM_WORLD, ierr)
    end do
    call MPI_Barrier(MPI_COMM_WORLD, ierr)
  end subroutine
end module
)"}});
    REQUIRE(sources.routines().size() == 1);
    const Routine& routine = sources.routines()[0];
    CHECK(routine.name + " of " + routine.module == "s of m");
    CHECK(routine.place.first_line == 3);
    CHECK(routine.place.last_line == 17);
    CHECK(routine.facts.mpi_calls == 2);
    REQUIRE(sources.loops().size() == 2);
    const Loop& outer = sources.loops()[0];
    const Loop& inner = sources.loops()[1];
    CHECK((inner.variable == "i" && inner.parent == 0U && inner.is_innermost && !outer.is_innermost));
    CHECK((inner.place.first_line == 8 && inner.place.last_line == 11));
    CHECK(inner.facts.divisions == 1);
    CHECK(inner.facts.unit_stride == 2);
    CHECK(inner.facts.regular_stride == 1);
    CHECK(inner.facts.irregular_stride == 1);
    CHECK(outer.facts.unit_stride == 2);
    CHECK((outer.facts.writes == 1 && outer.facts.write_items == 2));
    CHECK((outer.facts.blocking_calls == 1 && outer.facts.mpi_calls == 1));
}

TEST_CASE("a rewrite keeps comments, layout, line ends and the byte order mark", "[fortran]")
{
    const std::string before =
        "\xEF\xBB\xBFREAL A(9,9) ! caf\xE9\nDO I = 1, 9   ! rows; it's 'i'\n\n\tDO J=2,8 ! columns\n"
        "  ! within\n  A(I,J) = 0\n\tENDDO\nEND DO ! rows\nDO I = 1, N ! all\n  PRINT '(I2)', I\nENDDO\nEND";
    const std::string wanted =
        "\xEF\xBB\xBFREAL A(9,9) ! caf\xE9\nDO J=2,8 ! columns\n\n\tDO I = 1, 9   ! rows; it's 'i'\n"
        "  ! within\n  A(I,J) = 0\n\tENDDO ! rows\nEND DO\n! all\nIF (N >= 1) PRINT '(I2)', (I, I = 1, N)\nEND";
    CHECK(rewritten(before) == wanted);
    CHECK(rewritten(support::replace_all(before, "\n", "\r\n")) == support::replace_all(wanted, "\n", "\r\n"));
}

TEST_CASE("the names of loops go with them, if all have one", "[fortran]")
{
    const auto nest = [](const std::string& outer, const std::string& inner, const std::string& last) {
        return "real a(9, 9)\n" + outer + ", 9\n" + inner + ", 9\nif (i == j) cycle " + last + " ! skip\na(i, j) = 0\n";
    };
    CHECK(rewritten(nest("Rows: do i = 1", "c: do j = 1", "C") + "end do c\nend do rows\nend\n") ==
          nest("c: do j = 1", "Rows: do i = 1", "Rows") + "end do Rows\nend do c\nend\n");
    CHECK(rewritten(nest("do i = 1", "c: do j = 1", "c") + "end do c\nend do\nend\n") ==
          nest("do j = 1", "c: do i = 1", "c") + "end do c\nend do\nend\n");
}

TEST_CASE("a comment survives wherever a rewritten statement is continued", "[fortran]")
{
    // Each @ is a place for a comment.
    for (const std::string text : {"do @ i = @ 1, 3\nwrite(*, @ '(2i2)') @ i, @ i\nend do\nend\n",
                                   "use mpi\nreal x(2), y(2)\nif (k > 0) @ call MPI_Sendrecv( @ x, @ 2, MPI_REAL, k, "
                                   "0, @ y, 2, @ MPI_REAL, k, 0, "
                                   "@ MPI_COMM_WORLD, @ MPI_STATUS_IGNORE, @ ierr @ )\nz = 1\nend\n"}) {
        for (std::size_t at = text.find('@'); at != std::string::npos; at = text.find('@', at + 1)) {
            const std::string before = support::replace_all(std::string(text).replace(at, 1, "& ! why\n"), "@", "");
            const std::string changed = rewritten(before);
            INFO(changed);
            CHECK(changed != before);
            CHECK_THAT(changed, has("! why\n"));
            CHECK(Sources(Files{{"a.f90", changed}}).unreadable().empty());
        }
    }
}

TEST_CASE("no rewritten line passes column 132, and it still compiles", "[remedies]")
{
    std::string text = "real :: a(3, 3) = 1\n";
    for (std::size_t length = 90; length <= 110; ++length) {
        const std::string aligned = "print '(a, i2)', 'x'";
        text += "do i = 1, 3\nprint '(a, i2)', '" + std::string(length, '!') + "', i ! why\nend do\n";
        text += "do i = 1, 3\n" + aligned + "," + std::string(length - 1, ' ') + "&\n i\nend do\n";
    }
    text += "end\n";
    const std::string changed = rewritten(text);
    CHECK_FALSE(support::contains(changed, "end do"));
    CHECK(std::ranges::max(support::split_lines(changed), {}, &std::string_view::size).size() <= 132);
    CHECK(run_fortran({{"a.f90", changed}}, "-Werror=line-truncation") == run_fortran({{"a.f90", text}}, ""));
}

TEST_CASE("a Fortran file that is not understood gets a message, and the others are read", "[fortran]")
{
    CHECK_THAT(why_unreadable("program p\ndo i = 1, 2\nend program\n"), has("a.f90:3: the 'do' of line 2 has no end"));
    CHECK_THAT(why_unreadable("x = 1\nend if\nend\n"), has("a.f90:2: this 'end if' has no beginning"));
    CHECK_THAT(why_unreadable("print *, 'open\nend\n"), has("a.f90:1: a string is not closed"));
    CHECK_THAT(why_unreadable("x = 1 + &\n"), has("ends within a statement"));
    CHECK_THAT(why_unreadable("subroutine s\n"), has("a.f90:1: what starts here has no end"));
    CHECK_THAT(why_unreadable("submodule (m) s\nend\n"), has("submodules"));
    CHECK_THAT(why_unreadable(std::string("e\0n\0d\0", 6)), has("UTF-16"));
    CHECK_THAT(why_unreadable("      END\n", "a.F"), has("fixed form"));
    std::string deep;
    for (int level = 0; level < 5000; ++level) {
        deep += "if (x) ";
    }
    CHECK_THAT(why_unreadable(deep + "stop\nend\n"), has("nested too deeply"));
}

TEST_CASE("syntax that is not known stops only the rewrites that it touches", "[fortran]")
{
    const std::string deep = "x = " + std::string(9000, '(') + "1" + std::string(9000, ')') + "\n";
    for (const std::string& odd : {std::string("sync all\n"), std::string("x = y[2]\n"), deep}) {
        const std::string start = "real a(4, 4)\nn = 4\n";
        CHECK(decision({{"a.f90", support::join({start, odd, k_nest, "end\n"}, "")}}, RewriteKind::interchange) ==
              "accepted");
        const std::string within = support::replace_all(k_nest, "= 0\n", "= 0\n" + odd);
        CHECK(decision({{"a.f90", start + within + "end\n"}}, RewriteKind::interchange) ==
              "a.f90:6: this statement is not understood");
    }
}

TEST_CASE("names follow use, renaming, privacy and hosts, in any order of files", "[fortran]")
{
    const Files files{
        {"main.f90", "program p\nuse store, b => a\nuse secret\nreal :: a(2, 3)\na(1, 2) = b(1, 2)\ncall s\ncontains\n"
                     "subroutine s\nuse store\n" +
                         k_carried_nest + "end subroutine\nend\n"},
        {"secret.f90", "module secret\nuse store\nprivate\nend module\nsubroutine t\nuse secret\nx = a(1, 2)\nend\n"},
        {"store.f90", k_store}};
    const Sources sources(files);
    const Files changed = after(files, sources, {"permute_a"});
    CHECK_THAT(changed[0].bytes, has("a(2, 3)\na(1, 2) = b(2, 1)"));
    CHECK_THAT(changed[0].bytes, has("s / 2 + a(j, i)"));
    CHECK(changed[1].bytes == files[1].bytes);
    CHECK_THROWS_AS(sources.rewritten({"permute_b"}), support::InputError);
    CHECK_THROWS_WITH(sources.rewritten({"interchange_s_10"}), has("is declined: main.f90:10"));
}

TEST_CASE("an array keeps its layout where code that was not read may use it", "[fortran]")
{
    const SourceText main{"main.f90", "program p\nuse store\n" + k_carried_nest + "end\n"};
    const auto with = [&](const SourceText& other) {
        return decision({{"store.f90", k_store}, main, other}, RewriteKind::permutation);
    };
    CHECK(with({"old.f", "      X = B(1,2)\n"}) == "accepted");
    CHECK_THAT(with({"old.f", "      X = A(1,2)\n"}), has("old.f may use 'a'"));
    CHECK_THAT(with({"m.F90", "#define AT(i) a(i, 1)\n"}), has("a macro in m.F90"));
    CHECK_THAT(with({"s.f90", "subroutine s\nuse store\ninclude 'gone.inc'\nend\n"}), has("'gone.inc' was not read"));
    CHECK_THAT(with({"s.f90", "subroutine s\nuse store\n!$ a(1, 2) = 0\nend\n"}),
               has("s.f90:3: 'a' stands in a directive"));
    CHECK_THAT(
        with({"s.f90", "module m\nuse store\ncontains\nsubroutine s\nuse hdf5\nx = a(1, 2)\nend subroutine\nend\n"}),
        has("may hide 'a'"));
    CHECK_THAT(with({"s.F90", "module m\nreal a(2, 2)\ncontains\nsubroutine s\n#ifdef X\nuse store\n#endif\nx = a(1, "
                              "2)\nend subroutine\nend\n"}),
               has("more than one place"));
    CHECK_THAT(with({"copy.f90", k_store + "subroutine s\nuse store\n" + k_carried_nest + "end\n"}),
               has("more than once"));
    CHECK_THAT(decision({{"a.f90", k_store + "subroutine s\nuse store\n" + k_carried_nest + "end\n"}},
                        RewriteKind::permutation),
               has("no main program"));
    CHECK_THAT(decision({{"a.f90", "subroutine s(a)\nreal a(4, 4)\n" + k_carried_nest +
                                       "end\nsubroutine t\nreal b(4, 4)\ncall s(b)\nend\n"}},
                        RewriteKind::permutation),
               has("no main program"));
}

TEST_CASE("include files are read, and never changed", "[fortran]")
{
    const SourceText sizes{"sizes.inc", "parameter (n = 4)\nreal a(n, n)\n"};
    const std::string start = "include 'sizes.inc'\n";
    CHECK(decision({{"a.f90", start + k_nest + "end\n"}, sizes}, RewriteKind::interchange) == "accepted");
    CHECK_THAT(decision({{"a.f90", start + k_carried_nest + "end\n"}, sizes}, RewriteKind::permutation),
               has("sizes.inc:2: this is in an include file"));
    CHECK_THAT(decision({{"a.f90", start + "real a(4, 4), n\n" + k_nest + "end\n"}}, RewriteKind::interchange),
               has("was not read"));
    CHECK_THAT(Sources(Files{{"a.f90", "include 'a.f90'\n"}}).unreadable().at(0).reason, has("nested too deeply"));
}

TEST_CASE("preprocessor lines and directives are noticed", "[fortran]")
{
    const auto around = [](const std::string& before, const std::string& nest, const std::string& behind = "") {
        return decision({{"a.F90", "real a(4, 4)\nread *, n\n" + before + nest + behind + "end\n"}},
                        RewriteKind::interchange);
    };
    const auto with_value = [](const std::string& value) { return support::replace_all(k_nest, "= 0", "= " + value); };
    CHECK(around("#define ZERO 0.5\n#ifdef A\n", with_value("ZERO"), "#endif\n") == "accepted");
    CHECK_THAT(around("#define NEXT a(i - 1, j + 1)\n", with_value("NEXT")), has("'next' was not found"));
    CHECK_THAT(around("", with_value("0\n#ifdef A\nx = 1\n#endif")), has("a.F90:6: a preprocessor line"));
    CHECK_THAT(around("", with_value("0 &\n!$ + a(i - 1, j + 1) &\n + 1")), has("a directive"));
    CHECK_THAT(around("", k_nest, "#ifdef A\nj = 0\n#endif\nprint *, j\n"), has("'j' may be used after"));
    CHECK_THAT(around("", k_nest, "go to 1\nj = 0\n1 print *, j\n"), has("'j' may be used after"));
    CHECK_THAT(around("!$omp parallel do collapse(2)\ndo k = 1, 2\n", k_nest, "end do\n"), has("several loops"));
    CHECK(around("!$omp parallel do\n", k_nest) == "accepted");
    CHECK_THAT(around("!$omp threadprivate(x)\nx = 0\n!$omp parallel do\n", k_nest), has("a directive governs"));
    CHECK_THAT(around("!$acc loop\n!$omp parallel do\n", k_nest), has("a directive governs"));
}

TEST_CASE("messages stay blocking in a program that can tell when they arrive", "[fortran]")
{
    const std::string send =
        "use mpi\nreal b(4)\ncall MPI_Send(b, 4, MPI_REAL, 1, 0, MPI_COMM_WORLD, ierr)\nx = 1\nend\n";
    const std::string other = "subroutine s\nuse mpi\nk = MPI_ANY_SOURCE\nend\n";
    CHECK(decision({{"a.f90", send}}, RewriteKind::nonblocking) == "accepted");
    CHECK_THAT(decision({{"a.f90", send}, {"b.f90", other}}, RewriteKind::nonblocking),
               has("b.f90:3: with 'mpi_any_source'"));
    CHECK_THAT(decision({{"a.f90", send}, {"b.f", other}}, RewriteKind::nonblocking), has("b.f has 'mpi_any_source'"));
}

TEST_CASE("messages stay blocking where the program would no longer compile", "[fortran]")
{
    const auto with = [](const std::string& start, const std::string& calls) {
        return decision({{"a.F90", start + "\nreal x(2), y(2)\nreal*8 d(2)\ninteger k(2)\n" + calls + "\nend\n"}},
                        RewriteKind::nonblocking);
    };
    const auto send = [](const std::string& message) {
        return "call MPI_Send(" + message + ", 1, 0, MPI_COMM_WORLD, ierr)\nz = 1\n";
    };
    const std::string header = "program p\ninclude 'mpif.h'";
    const std::string both = "call MPI_Sendrecv(x, 2, MPI_REAL, 1, 0, y, 2, MPI_REAL, 1, 0, MPI_COMM_WORLD, "
                             "MPI_STATUS_IGNORE, ierr)\n";
    const std::string alike = send("x, 2, MPI_REAL");
    const std::string element = send("x(1), 2, MPI_REAL");
    CHECK(with(header, both + element) == "accepted");
    CHECK(with(header + "\nreal, allocatable :: h(:)", both + send("h(1), 2, MPI_REAL")) == "accepted");
    for (const char* start :
         {"subroutine p(h)\ninclude 'mpif.h'\nreal h(:)", "program p\ninclude 'mpif.h'\nreal, pointer :: h(:)"}) {
        CHECK_THAT(with(start, both + send("h(1), 2, MPI_REAL")), has("buffers of different types"));
    }
    CHECK_THAT(with(header, both + send("s, 1, MPI_REAL") + element), has("buffers of different types"));
    CHECK_THAT(with(header + "\ninteger*8 l(2)",
                    support::replace_all(support::replace_all(both, "x,", "k,"), "REAL", "INTEGER") +
                        send("l, 2, MPI_INTEGER8")),
               has("buffers of different types"));
    CHECK(with(header, both + alike) == "accepted");
    for (const char* other : {"k, 2, MPI_INTEGER", "d, 2, MPI_REAL8", "s, 1, MPI_REAL"}) {
        CHECK_THAT(with(header, both + send(other)), has("buffers of different types"));
        CHECK(with("use mpi", both + send(other)) == "accepted");
        // This one needs -fallow-argument-mismatch as it is.
        CHECK(with(header, support::join({both, alike, send(other)}, "")) == "accepted");
    }
    const auto conditional = [](const std::string& text) { return "#ifdef PARALLEL\n" + text + "\n#endif"; };
    CHECK(with("program p\n" + conditional("use mpi"), conditional(alike)) == "accepted");
    CHECK_THAT(with("program p\n" + conditional("use mpi_f08"), conditional(alike)), has("would need MPI"));
    CHECK_THAT(with("program p\n" + conditional("use mpi, only: MPI_REAL, MPI_COMM_WORLD"), conditional(alike)),
               has("would need MPI"));
}
