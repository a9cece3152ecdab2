#include "tests/harness/catch.hpp"
#include "tools/roofline/ceilings/loops.hpp"

#include <array>

using lamarck::tools::roofline::ProbeLoops;

TEST_CASE("the loops of every instruction set do all the work that is counted for them")
{
    constexpr std::size_t k_length = 3 * ProbeLoops::k_granule;
    for (const ProbeLoops& loops : lamarck::tools::roofline::supported_probe_loops()) {
        INFO(loops.instructions);
        // Each lane takes two flops a round, and settles at 1.
        const double lanes = static_cast<double>(loops.flops_per_round) / 2;
        CHECK(loops.compute_double(200) == Approx(lanes));
        CHECK(loops.compute_single(200) == Approx(2 * lanes));

        alignas(ProbeLoops::k_granule) std::array<double, k_length> first{};
        alignas(ProbeLoops::k_granule) std::array<double, k_length> second{};
        first.fill(1);
        second.fill(2);
        CHECK(loops.read(first, second) == 3 * k_length + first.back());
        loops.update(first, second);
        second.fill(3);
        CHECK(first == second);
    }
}
