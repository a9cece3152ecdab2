#include "support/random.hpp"
#include "support/text.hpp"
#include "tests/harness/catch.hpp"
#include "tests/tools/fortran/runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

using namespace lamarck;
using namespace lamarck::tools::fortran;
using namespace lamarck::testing;

namespace {

using Words = std::vector<std::string>;

/// Writes routines whose every result is printed, and depends on the order of what they do.
class RoutineGenerator {
public:
    explicit RoutineGenerator(std::uint64_t seed) : m_random(seed) {}

    std::string nest()
    {
        m_variables = {"i", "j", "k"};
        m_random.shuffle(m_variables);
        m_variables.resize(2 + m_random.below(2));
        m_usual_subscripts = m_variables;
        m_usual_subscripts.resize(3, "2");
        std::string text = "integer :: a(-9:19, -9:19, -9:19), b(-9:19, -9:19, -9:19), s, t, i, j, k\nreal :: r\n"
                           "do k = -9, 19; do j = -9, 19; do i = -9, 19\n"
                           "a(i, j, k) = i + 31 * j + 7 * k; b(i, j, k) = i * j - k\nend do; end do; end do\n"
                           "s = 1; t = 2; r = 0.1; i = 0; j = 0; k = 0\n";
        for (std::size_t depth = 0; depth < m_variables.size(); ++depth) {
            text += "do " + m_variables[depth] + " = " + control(depth) + "\n";
        }
        for (std::size_t count = 1 + m_random.below(3); count > 0; --count) {
            text += statement() + "\n";
        }
        for (std::size_t depth = 0; depth < m_variables.size(); ++depth) {
            text += "end do\n";
        }
        return text + pick({"print *, s, r\n", "print *, s, r\n", "print *, s, t, r\n", "print *, s, r, i, j, k\n"}) +
               "s = 0\ndo k = -9, 19; do j = -9, 19; do i = -9, 19\n"
               "s = mod(s * 31 + a(i, j, k) + 3 * b(i, j, k), 1000003)\nend do; end do; end do\nprint *, s\n";
    }

    std::string writes()
    {
        Words descriptors;
        Words items;
        for (std::size_t count = 1 + m_random.below(4); count > 0; --count) {
            descriptors.push_back(descriptor(items));
        }
        if (m_random.chance(0.15)) {
            items.resize(m_random.below(items.size() + 1));
        }
        m_variables = {"i", "j"};
        const std::string advance = pick({"", "", ", advance='no'"});
        return fmt::format(
            "integer :: i, j\nreal :: x(0:9) = [(j / 7.0, j = 1, 10)]\n"
            "real :: y(0:9, 0:9) = reshape([(j / 3.0, j = 1, 100)], [10, 10])\nwrite(*, '(a)', advance='{}') 'start'\n"
            "do i = {}\ndo j = {}\nwrite(*, '({})'{}) {}\nend do\nend do\nprint *, 'end'\n",
            pick({"yes", "no"}), control(0), control(1), support::join(descriptors, ", "), advance,
            support::join(items, ", "));
    }

    /// Both ranks go through the same messages in the same order, so nothing can hang.
    std::string messages()
    {
        std::string text = "integer :: u(3000, 4), v(3000), w(3000), s, i, ierr, status(MPI_STATUS_SIZE)\n"
                           "u = 5 + rank; v = 7 * rank; w = 1; s = 2\n";
        const Words buffers{"v", "w", "u(1, 1)", "u(:, 2)", "u(1, 3)", "u(1500, 3)"};
        const Words cells{"v(9)", "w(3000)", "u(1, 1)", "u(3000, 2)", "u(2000, 3)", "u(2, 4)", "s", "s"};
        for (std::size_t count = 4 + m_random.below(6); count > 0; --count) {
            const std::size_t sender = m_random.below(2);
            const auto send =
                fmt::format("call MPI_Send({}, 3000, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, ierr)", pick(buffers));
            const auto receive = fmt::format(
                "call MPI_Recv({}, 3000, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, status, ierr)", pick(buffers));
            const auto change = fmt::format("{} = mod({} * 3 + {}, 1009)", pick(cells), pick(cells), pick(cells));
            text +=
                pick({fmt::format("if (rank == {}) then\n{}\nelse\n{}\n{}\nend if\n", sender, send, receive, change),
                      fmt::format("if (rank == {0}) {1}\nif (rank /= {0}) {2}\n", sender, send, receive),
                      fmt::format("do i = 1, 2\n{}\nend do\n", change), change + "\n"});
        }
        return text + "write(50 + rank, *) s, sum(v), sum(w), (sum(u(:, i)), i = 1, 4)\n";
    }

private:
    std::string pick(const Words& words) { return m_random.pick(words); }

    /// The argument `n` is 4, and `none` is 0.
    std::string control(std::size_t depth)
    {
        if (depth > 0 && m_random.chance(0.1)) {
            return "1, " + m_variables[depth - 1];
        }
        return pick({"1, 4", "1, n", "2, n + 1", "n, 1, -1", "5, 2, -1", "1, 5, 2", "6, 1, -2", "1, 4", "1, n",
                     pick({"1, none", "1, 4, n - 3", "4, 1, 3 - n"})});
    }

    std::string element()
    {
        Words subscripts;
        for (const std::string& usual : m_usual_subscripts) {
            const std::string odd = pick({pick(m_variables), "2 * " + usual, usual + " + " + pick(m_variables), "3",
                                          "mod(t, 3)", "n - " + usual});
            subscripts.push_back(m_random.chance(0.08) ? odd : usual + pick({"", "", "", " + 1", " - 1", " - 2"}));
        }
        return pick({"a(", "b("}) + support::join(subscripts, ", ") + ")";
    }

    std::string statement()
    {
        const std::string value =
            fmt::format("mod(3 * {} + {}, 1009)", element(), pick({element(), pick(m_variables), "5", "5", "t"}));
        const std::string condition = "if (mod(" + element() + ", 3) == 0) ";
        if (m_random.chance(0.6)) {
            return pick({"", "", condition}) + element() + " = " + value;
        }
        return pick({"t = " + value, "t = " + pick(m_variables) + " + 1", condition + "t = " + value,
                     "s = s + " + value, "s = max(s, " + value + ")", "s = " + value + " - s",
                     "r = r + " + element() + " / 3.0", condition + "cycle", condition + "exit"});
    }

    std::string descriptor(Words& items)
    {
        if (m_random.chance(0.35)) {
            return pick({"2x", "\" | \"", "/", "t12", "0p", "1p", "sp", ":", "tr1"});
        }
        const bool is_real = m_random.chance(0.5);
        const std::size_t repeat = 1 + m_random.below(2);
        for (std::size_t count = 0; count < repeat; ++count) {
            items.push_back(is_real ? pick({"x(i)", "x(j)", "x(i) * j", "y(j, i)", "y(i, j)", "y(j, j)", "y(j, 9 - j)"})
                                    : pick({"i", "i - j"}));
        }
        const std::string data = is_real ? pick({"f7.2", "es11.3", "e12.4", "g11.3"}) : pick({"i3", "i0"});
        return std::to_string(repeat) + pick({data, data, "(" + data + ", 1x)", "(\"=\", " + data + ")"});
    }

    support::Random m_random;
    Words m_variables;
    /// The subscripts that most references have, in the order of the loops and so against that of memory.
    Words m_usual_subscripts;
};

/// One program of many routines, since compiling takes most of the time.
Files program_of(std::size_t routines, bool needs_mpi, const std::function<std::string()>& body)
{
    const std::string uses = needs_mpi ? "use mpi\n" : "";
    std::string text;
    std::string calls;
    for (std::size_t routine = 0; routine < routines; ++routine) {
        text +=
            fmt::format("subroutine r{}(n, none, rank)\n{}integer :: n, none, rank\n{}end\n", routine, uses, body());
        calls += fmt::format("if (rank == 0) print *, 'r{0}'\ncall r{0}(4, 0, rank)\n", routine);
    }
    if (needs_mpi) {
        calls = "call MPI_Init(ierr)\ncall MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)\n" + calls +
                "call MPI_Finalize(ierr)\n";
    }
    return {{"random.f90", text + "program random\n" + uses + "integer :: rank = 0\n" + calls + "end\n"}};
}

/// Both accepted and declined rewrites must be common, or the comparison shows little.
void check_mixed(const Sources& sources, RewriteKind kind, std::size_t accepted, std::size_t declined)
{
    const std::size_t offered = std::ranges::count(sources.rewrites(), kind, &Rewrite::kind);
    CHECK(possible(sources, kind).size() >= accepted);
    CHECK(offered - possible(sources, kind).size() >= declined);
}

void check_agreement(const Files& files, const Sources& sources, const std::vector<Words>& subsets,
                     const std::string& flags, bool needs_mpi = false)
{
    const std::string before = run_fortran(files, flags, needs_mpi);
    for (const Words& names : subsets) {
        const std::string now = run_fortran(after(files, sources, names), flags, needs_mpi);
        const std::size_t same = std::ranges::mismatch(before, now).in1 - before.begin();
        const std::size_t from = std::min(before.rfind(" r", same), same);
        CHECK(now.substr(from, same - from + 80) == before.substr(from, same - from + 80));
    }
}

} // namespace

TEST_CASE("random nests print the same after interchanges, and after any mix of them with permutations", "[remedies]")
{
    RoutineGenerator generator(1);
    const Files files = program_of(250, false, [&] { return generator.nest(); });
    const Sources sources(files);
    check_mixed(sources, RewriteKind::interchange, 50, 50);
    check_mixed(sources, RewriteKind::permutation, 50, 0);
    Words mix = possible(sources);
    support::Random(2).shuffle(mix);
    mix.resize(mix.size() * 2 / 3);
    check_agreement(files, sources, {possible(sources, RewriteKind::interchange), mix}, "-O0");
}

TEST_CASE("random loops of writes give the same bytes as implied dos", "[remedies]")
{
    RoutineGenerator generator(3);
    const Files files = program_of(300, false, [&] { return generator.writes(); });
    const Sources sources(files);
    check_mixed(sources, RewriteKind::implied_do, 100, 50);
    check_agreement(files, sources, {possible(sources)}, "-O0 -ffrontend-optimize -ffree-line-length-none");
}

TEST_CASE("random exchanges end the same without blocking", "[remedies]")
{
    RoutineGenerator generator(4);
    const Files files = program_of(40, true, [&] { return generator.messages(); });
    const Sources sources(files);
    check_mixed(sources, RewriteKind::nonblocking, 25, 0);
    check_agreement(files, sources, {possible(sources)}, "-O1", true);
}
