#include "support/text.hpp"
#include "tests/harness/catch.hpp"
#include "tests/tools/fortran/runs.hpp"

#include <algorithm>
#include <string>

using namespace lamarck;
using namespace lamarck::tools::fortran;
using namespace lamarck::testing;

// How a program is broken into lines must change neither whether a rewrite is accepted nor what it means.
namespace {

const std::string k_late_send = "call MPI_Send(b, 4, MPI_REAL, 1, 0, MPI_COMM_WORLD, k)\nk = 1\n";

std::string with_all_rewrites(const std::string& text)
{
    const Sources sources(Files{{"a.F90", text}});
    return sources.rewritten(possible(sources)).at(0).bytes;
}

} // namespace

TEST_CASE("a directive means the same wherever it is continued", "[fortran]")
{
    const auto with = [](const std::string& directive, const std::string& value) {
        return decision({{"a.F90", "real a(4, 0:4)\n" + directive + "\ndo i = 1, 4\ndo j = 1, 4\na(i, j) = " + value +
                                       "\nend do\nend do\nend\n"}},
                        RewriteKind::interchange);
    };
    const auto broken = [](std::string directive, std::size_t at, const char* joint) {
        return directive.insert(at, joint);
    };
    const std::string plain = "!$omp parallel do shared(a, endj)";
    const std::string last = "!$omp parallel do lastprivate(endj)";
    for (const char* joint : {"&\n!$omp&", "& ! end do\n\n  ! it's\n!$OMP  &"}) {
        for (std::size_t at = 6; at < plain.size(); ++at) {
            INFO(broken(plain, at, joint));
            CHECK(with(broken(plain, at, joint), "0") == "accepted");
            CHECK_THAT(with(broken(plain, at, joint), "a(i, j - 1)"), has("several threads"));
            CHECK_THAT(with(broken(last, at, joint), "0"), has("a directive governs"));
        }
    }
    CHECK_THAT(with("!$omp parallel do shared(a, &\n!$omp endj)", "a(i, j - 1)"), has("several threads"));
    CHECK_THAT(with("!$omp parallel do shared(a, &\n#ifdef X\n!$omp x, &\n#endif\n!$omp endj)", "0"),
               has("a directive governs"));

    const auto permuting = [](const std::string& directive) {
        const std::string nest = "do i = 1, 4; do j = 1, 4; s = s / 2 + a(i, j); end do; end do\n";
        return decision({{"a.f90", "real a(4, 4)\n" + nest + directive + "\nend\n"}}, RewriteKind::permutation);
    };
    for (const std::string gap : {"", "  ", "\t", " &\n!$omp "}) {
        CHECK_THAT(permuting("!$omp target update to(a" + gap + "(1:4, 1:2))"), has("stands in a directive"));
    }
    CHECK(permuting("!$omp target update to(a) &\n!$omp if(has_data(1))") == "accepted");
}

TEST_CASE("comments and conditional code do not hide a parallel region", "[fortran]")
{
    const auto sending = [](const std::string& before, const std::string& behind) {
        return decision({{"a.f90", "subroutine s(b)\nuse mpi\nreal b(4)\n" + before + "\nk = 2\n" + k_late_send +
                                       behind + "\nend\n"}},
                        RewriteKind::nonblocking);
    };
    for (const char* start : {"!$omp parallel ! do it", "!$omp &\n!$omp parallel"}) {
        CHECK_THAT(sending(start, "!$omp end parallel"), has("in a parallel region"));
    }
    CHECK_THAT(sending("save", "!$omp barrier"), has("threads would share the requests"));
    CHECK(sending("save", "") == "accepted");

    CHECK_THAT(decision({{"a.f90",
                          "real a(4, 4)\ndo i = 1, 4\ndo j = 1, 4\na(i, j) = 0\nif (i + j == 5) t = j\nend do\nend do\n"
                          "!$omp parallel private(t)\n!$ tend = 1\nt = 0\n!$omp end parallel\nprint *, t\nend\n"}},
                        RewriteKind::interchange),
               has("'t' may be used after"));
}

TEST_CASE("the requests are declared neither within nor behind what follows the declarations", "[fortran]")
{
    const auto with = [](const std::string& declarations, const std::string& rest) {
        INFO(rest);
        CHECK_THAT(with_all_rewrites("use mpi\n" + declarations + rest + "k = 2\n" + k_late_send + "end\n"),
                   has(declarations + "integer :: requests(1), wait_error\n" + rest));
    };
    for (const char* declarations :
         {"real b(4)\n", "#ifdef A\nreal c\n#else\n#endif\n", "!$ use omp_lib, only: &\n!$ omp_get_wtime\n"}) {
        for (const char* rest : {"x = 1 &\n#ifdef A\n+ 2 &\n#endif\n+ 3\n", "/* two\nlines */\n", "x = 1 /* one */\n",
                                 "#ifdef A\n!$ call start\n#endif\n"}) {
            with(declarations, rest);
        }
    }
}

TEST_CASE("a format is known only if all compilers read its strings alike", "[fortran]")
{
    for (const std::string write : {"write(*, '(\"a&\n  @b\", 2(i3))') i, i\nend do\n",
                                    "write(*, 1) i, i\nend do\n1 format('a&\n  @b', 2(i3))\n"}) {
        const auto with = [&](const char* mark) {
            return decision({{"a.f90", "do i = 1, 2\n" + support::replace_all(write, "@", mark) + "end\n"}},
                            RewriteKind::implied_do);
        };
        CHECK(with("&") == "accepted");
        CHECK_THAT(with(""), has("without a leading '&'"));
    }
}

TEST_CASE("continued lines keep their strings whole, for the preprocessor's sake", "[remedies]")
{
    std::string text = "#define N 2\nm = 2\n";
    for (std::string words = "N, it''s N"; words.size() < 120; words += " N") {
        const std::string indent(std::min<std::size_t>(120 - words.size(), 30), ' ');
        text.append(indent)
            .append("do i = m, N\n")
            .append(indent)
            .append("print 1, '")
            .append(words)
            .append("'\nend do\n");
    }
    text += "1 format(a)\nend\n";
    const std::string changed = with_all_rewrites(text);
    CHECK_FALSE(support::contains(changed, "end do"));
    CHECK(run_fortran({{"a.F90", changed}}, "-Werror=line-truncation") == run_fortran({{"a.F90", text}}, ""));
}

TEST_CASE("a string that fits no line is continued between its characters", "[fortran]")
{
    std::string words;
    for (int count = 0; count < 100; ++count) {
        words += "\xE2\x82\xAC";
    }
    for (const char* start : {"'", "'a", "'ab"}) {
        const std::string changed =
            with_all_rewrites("do i = 1, 2\nprint '(a)', " + (start + words) + "'\nend do\nend\n");
        CHECK(std::ranges::max(support::split_lines(changed), {}, &std::string_view::size).size() <= 132);
        CHECK(support::replace_all(changed, "\xE2\x82\xAC", "").find('\xE2') == std::string::npos);
    }
}
