#include "support/text.hpp"
#include "tests/harness/catch.hpp"
#include "tests/tools/fortran/runs.hpp"

#include <string>

using namespace lamarck;
using namespace lamarck::tools::fortran;
using namespace lamarck::testing;

// Each test compares programs that a rewrite would break with similar ones that it may change.
namespace {

/// A nest that only a permutation of `a` can repair.
const std::string k_row_sweep = "do i = 1, 4; do j = 1, 4; s = s / 2 + a(i, j); end do; end do\n";

std::string decision_on(RewriteKind kind, const std::string& text)
{
    return decision({{"a.F90", text}}, kind);
}

std::string nest_over(const std::string& outer, const std::string& inner, const std::string& body)
{
    return "do i = " + outer + "\ndo j = " + inner + "\n" + body + "\nend do\nend do\n";
}

} // namespace

TEST_CASE("a bound leaves a loop that may be empty only if it cannot fail", "[fortran]")
{
    const auto with = [](const std::string& outer, const std::string& inner) {
        return decision_on(RewriteKind::interchange,
                           "real a(9, 9)\ninteger w(0:4)\nallocatable h(:, :)\ncharacter(9) c\n" +
                               nest_over(outer, inner, "a(i, j) = 0") + "end\nfunction kth(n)\nkth = 4 / n\nend\n");
    };
    for (const char* inner : {"1, 4, n", "1, kth(n)", "1, w(n)", "1, size(h, 2)", "1, nint(4. / x)", "1, mod(4, n)",
                              "1, len_trim(c(1:n))"}) {
        INFO(inner);
        CHECK_THAT(with("1, n", inner), has("when the loop around this one is empty"));
        CHECK(with("1, 4", inner) == "accepted");
        CHECK((support::contains(inner, "/") || with(inner, inner) == "accepted"));
    }
    CHECK(with("1, n", "w(1), min(w(2), m / 2), 2") == "accepted");
}

TEST_CASE("sizes that the body of a nest sets are not taken for constant", "[fortran]")
{
    const auto with = [](const std::string& opening, const std::string& size, const std::string& end) {
        const std::string body = "a(i, j) = 0\n" + opening + "\nc(i + " + size + ") = j\n" + end;
        return decision_on(RewriteKind::interchange,
                           "real a(4, 4), b(4), c(9)\n" + nest_over("1, 4", "1, 4", body) + "end\n");
    };
    CHECK_THAT(with("associate (r => b(1:j))", "size(r)", "end associate"), has("may reverse"));
    CHECK_THAT(with("block\nreal r(j)", "size(r)", "end block"), has("may reverse"));
    CHECK_THAT(with("block\ncharacter(j) r", "len(r)", "end block"), has("may reverse"));
    CHECK(with("block\nreal r(j)", "size(a, 1)", "end block") == "accepted");
}

TEST_CASE("OpenMP's private and shared variables are told apart", "[fortran]")
{
    const auto with = [](const std::string& before, const std::string& body, const std::string& behind = "") {
        return decision_on(RewriteKind::interchange, "real a(4, 4)\n" + before + "\n" +
                                                         nest_over("1, 4", "1, 4", "a(i, j) = i\n" + body) + behind +
                                                         "end\n");
    };
    const std::string counts = "if (i == 1) k = k + 1";
    const std::string keeps = "if (i == 1) then\nt = j\na(i, j) = t\nend if";
    for (const std::string& body : {counts, keeps}) {
        CHECK_THAT(with("!$omp parallel do private(x) shared(k, t)", body), has("several threads may write"));
        CHECK(with("!$omp parallel do reduction(+:k) &\n!$omp private (x, t)", body) == "accepted");
    }
    CHECK(with("!$omp parallel do", "do l = 1, 2\nblock\nreal t\nt = l\nend block\nend do") == "accepted");

    const auto bounded_by_n = [](const std::string& clauses) {
        return decision_on(RewriteKind::interchange, "real a(4, 4)\n!$omp parallel do " + clauses + "\n" +
                                                         nest_over("1, n", "1, 4", "a(i, j) = i") + "end\n");
    };
    for (const char* clauses : {"default(none) shared(a)", "default(private) shared(a)", "private(n)"}) {
        CHECK_THAT(bounded_by_n(clauses), has("'n', which the directive does not share"));
    }
    CHECK(bounded_by_n("default(none) shared(a, n)") == "accepted");
    CHECK(bounded_by_n("default(shared)") == "accepted");

    const auto overwritten_by = [&](const std::string& code) { return with("", keeps, code + "\nprint *, t\n"); };
    CHECK(overwritten_by("t = 0\n!$omp parallel\n!$omp end parallel") == "accepted");
    CHECK_THAT(overwritten_by("!$omp parallel private(t)\nt = 0\n!$omp end parallel"), has("'t' may be used after"));
    CHECK_THAT(with("", "if (i == j) l = i", "!$omp parallel do\ndo l = 1, 2\nend do\nprint *, l\n"),
               has("'l' may be used after"));
}

TEST_CASE("an array keeps its layout if a call can tell a part of it from a copy", "[fortran]")
{
    const auto with = [](const std::string& call, const std::string& callee) {
        return decision_on(RewriteKind::permutation,
                           "real a(4, 4), v(2)\n" + k_row_sweep + call + "\nend\nsubroutine r(x, y)\n" + callee +
                               "\nend\nsubroutine fill(z)\nreal, intent(out) :: z(2)\nz = 0\nend\n"
                               "subroutine alias(z)\nreal z(:)\nassociate (w => z)\nend associate\nend\n");
    };
    const std::string scales = "real x(4)\nx = x / y";
    const std::string column = "call r(a(:, 2), 1.)";
    CHECK(with(column, scales) == "accepted");
    CHECK(with("call r(a(:, k), a(1, k + 1))", scales) == "accepted");
    CHECK(with("call r(a(:, 2), a(1, 2))", "real x(4)\nprint *, x / y") == "accepted");
    CHECK(with("call r(a(1, 2), 1.)", "x = y") == "accepted");
    const std::string refusal = "may take its elements in storage order";
    CHECK_THAT(with("call r(a(:, 2), a(1, 2))", scales), has(refusal));
    CHECK_THAT(with("call r(a(:, k), a(:, l))", "real x(4), y(4)\nx = y"), has(refusal));
    CHECK_THAT(with("!$omp parallel\n" + column + "\n!$omp end parallel", scales), has(refusal));
    CHECK_THAT(with(column, "real, intent(out) :: x(2)\nx = y"), has(refusal));
    CHECK_THAT(with(column, "real x(:)\ncall fill(x)"), has(refusal));
    CHECK_THAT(with(column, "real x(:)\ncall alias(x)"), has(refusal));
    CHECK_THAT(with("call r(a(maxloc(v, 1), 2), 1.)", scales), has(refusal));
    CHECK_THAT(with("call r(a(1, 2), 1.)", "call MPI_Bcast(x, 4, kind, 0, world, ierr)"), has(refusal));
    CHECK_THAT(with("call r(a(1, 2), 1.)", "call fill(x)"), has(refusal));
}

TEST_CASE("sections meet only where their ranks are known", "[fortran]")
{
    const auto with = [](const std::string& at) {
        return decision_on(RewriteKind::permutation, "real a(4, 4, 4), b(4, 4, 4), v(2)\ndo l = 1, 4\n" +
                                                         support::replace_all(k_row_sweep, "j)", "j, l)") +
                                                         "end do\nb(" + at + ", :, :) = a(" + at + ", :, :)\nend\n");
    };
    CHECK(with("k") == "accepted");
    CHECK_THAT(with("maxloc(v, 1)"), has("whose dimensions may change differently"));
}

TEST_CASE("a dummy is permuted only if it surely has its caller's array and extents", "[fortran]")
{
    const auto by_keyword = [](const std::string& name) {
        return decision_on(RewriteKind::permutation, "subroutine r(a)\nreal a(4, 4)\n" + k_row_sweep +
                                                         "end\ninterface\nsubroutine r(" + name + ")\nreal " + name +
                                                         "(4, 4)\nend\nend interface\nreal b(4, 4)\ncall r(" + name +
                                                         "=b)\nend\n");
    };
    CHECK(by_keyword("a") == "accepted");
    CHECK_THAT(by_keyword("field"), has("other keywords"));

    const auto by_macro = [](const std::string& first, const std::string& second) {
        return decision({{"a.F90", first + "\nreal a(N, 4)\n" + k_row_sweep + "call r(a)\nend\n"},
                         {"b.F90", second + "\nsubroutine r(x)\nreal x(N, 4)\nend\n"}},
                        RewriteKind::permutation);
    };
    CHECK(by_macro("#define N 4", "#define N  4") == "accepted");
    CHECK(by_macro("#ifdef BIG\n#define N 8\n#else\n#define N 4\n#endif", "") == "accepted");
    CHECK_THAT(by_macro("#define N 4", "#define N 2"), has("same extents"));
    CHECK_THAT(by_macro("#define N 2\n#undef N\n#define N 4", ""), has("same extents"));

    const auto with_command_line = [](const std::string& macros) {
        return decision({{std::string(tools::fortran::k_command_line_file), macros},
                         {"a.F90", "real a(N, 4)\n" + k_row_sweep + "call r(a)\nend\n"},
                         {"b.F90", "#undef N\n#define N 4\nsubroutine r(x)\nreal x(N, 4)\nend\n"}},
                        RewriteKind::permutation);
    };
    CHECK(with_command_line("#define N 4\n") == "accepted");
    CHECK_THAT(with_command_line("#define N 2\n"), has("same extents"));

    const auto resized = [](const std::string& start) {
        return decision_on(RewriteKind::permutation,
                           "module m\nallocatable a(:, :)\ninteger n\ncontains\nsubroutine resize(k)\n" + start +
                               "\nallocate(a(n, n))\ncall show(a)\n" + k_row_sweep +
                               "end\nsubroutine show(x)\nreal x(n, n)\nend\nsubroutine free\ndeallocate(a)\nend\n"
                               "end\nuse m\ncall resize(4)\nend\n");
    };
    CHECK(resized("deallocate(a)\nn = k") == "accepted");
    CHECK_THAT(resized("n = k\ncall show(a)\ndeallocate(a)"), has("same extents"));
    CHECK_THAT(resized("n = k\ncall show(a)\ncall free"), has("same extents"));
}

TEST_CASE("writes are merged only where the loop does no more than repeat them", "[fortran]")
{
    const std::string nest = nest_over("1, 2", "1, 2", "write(*, '(i3)') j");
    const auto with = [&](const std::string& start) {
        return decision_on(RewriteKind::implied_do, start + nest + "end\n");
    };
    CHECK(with("!$omp parallel do\n") == "accepted");
    CHECK_THAT(with("!$omp parallel do collapse(2)\n"), has("governs several loops"));
    CHECK_THAT(with("interface write(formatted)\nprocedure show\nend interface\n"), has("does not end its line"));
    CHECK_THAT(with("type t\ncontains\ngeneric :: write(formatted) => show\nend type\n"), has("does not end its line"));

    const Sources sources(Files{
        {"a.f90", "if (n > 0) open(newunit=k, file='x', access='stream')\ndo i = 1, n\nwrite(k) i\nend do\nend\n"}});
    CHECK_THAT(sources.rewritten(possible(sources)).at(0).bytes, has("if (n >= 1) write(k) (i, i = 1, n)"));
}

TEST_CASE("a message stays blocking if it may touch more than its buffer shows", "[fortran]")
{
    const auto with = [](const std::string& call) {
        return decision_on(RewriteKind::nonblocking,
                           "use mpi\ntype t\nreal p(2), m\nreal, allocatable :: h(:)\nend type\ntype(t) q\n"
                           "integer w(4)\ncall " +
                               call + ", 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierr)\nx = q%m + k + l\nend\n");
    };
    for (const char* message : {"q%p, 1, mine", "q%p(1), 1, mine", "q%p, 12, MPI_BYTE"}) {
        CHECK_THAT(with(std::string("MPI_Recv(") + message), has("into other components"));
    }
    CHECK(with("MPI_Recv(q%p, 2, MPI_REAL") == "accepted");
    CHECK(with("MPI_Recv(q%h(1), 1, mine") == "accepted");
    for (const char* send : {"w(k), 1, MPI_INTEGER, 1", "w, k + 1, MPI_INTEGER, 1", "w, 1, MPI_INTEGER, w(k)"}) {
        CHECK_THAT(with(std::string("MPI_Sendrecv(") + send + ", 0, k, 1, MPI_INTEGER"), has("the receive changes"));
        CHECK(with(std::string("MPI_Sendrecv(") + send + ", 0, l, 1, MPI_INTEGER") == "accepted");
    }
}

TEST_CASE("the requests are declared under a free name, before all that is executed", "[fortran]")
{
    const auto with = [](const std::string& start) {
        return Files{
            {"a.f90", "use mpi\n" + start + "\ncall MPI_Send(b, 4, MPI_REAL, 1, 0, MPI_COMM_WORLD, k)\nk = 1\nend\n"}};
    };
    const std::string declared = "real b(4)\ninteger k\n";
    CHECK_THAT(decision(with(declared + "sync all"), RewriteKind::nonblocking), has("where the declarations end"));
    CHECK(decision(with("pointer (p, z)\n" + declared), RewriteKind::nonblocking) == "accepted");
    for (const std::string& start :
         {"use m, only: requests => r\n" + declared, declared + "requests: block\nend block"}) {
        const Sources sources(with(start));
        CHECK_THAT(sources.rewritten(possible(sources)).at(0).bytes, has("integer :: requests_(1)"));
    }
}

TEST_CASE("moved comments stay comments, and continued lines keep their macros whole", "[fortran]")
{
    const auto merged = [](const std::string& remark, const std::string& item) {
        const Sources sources(Files{{"a.F90", "#define CELL_COUNT 4\ndo i = 1, 2 " + remark + "\nwrite(*, '(i9)') " +
                                                  item + "\nend do\nend\n"}});
        return sources.rewritten(possible(sources)).at(0).bytes;
    };
    for (const std::string remark : {"!$ stop", "!$omp barrier", "!GCC$ unroll 2"}) {
        CHECK_THAT(merged(remark, "i"), has("\n! " + remark + "\n"));
    }
    for (std::string sum = "1"; sum.size() < 130; sum += "+1") {
        CHECK_THAT(merged("", sum + "+CELL_COUNT+1+1+1+1").substr(20), has("CELL_COUNT"));
    }
}
