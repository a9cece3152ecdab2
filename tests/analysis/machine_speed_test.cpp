#include "analysis/machine_speed.hpp"
#include "analysis/race.hpp"
#include "support/random.hpp"
#include "tests/harness/catch.hpp"

using namespace lamarck;
using analysis::MachineSpeed;

TEST_CASE("a steady drift is corrected, and a step leaves the time between two checks in doubt")
{
    const double sign = GENERATE(1, -1);
    const MachineSpeed drift({{0, {sign * 10}}, {10, {sign * 11}}, {20, {sign * 12.1}}}, 0.01);
    CHECK(drift.correction_at(15) == Approx(1 / (1.1 * std::sqrt(1.1))));
    CHECK_FALSE(drift.is_at_step_change(15));

    const MachineSpeed step({{0, {sign}}, {10, {sign}}, {20, {3 * sign, 3 * sign, 9 * sign}}, {30, {3 * sign}}}, 0.01);
    CHECK(step.correction_at(5) == Approx(1));
    CHECK(step.correction_at(99) == Approx(1.0 / 3));
    CHECK((step.is_at_step_change(15) && !step.is_at_step_change(5) && !step.is_at_step_change(25)));
}

TEST_CASE("noise alone is rarely taken for a change of speed")
{
    support::Random random(1);
    int changes = 0;
    for (int round = 0; round < 200; ++round) {
        std::vector<MachineSpeed::Check> checks;
        for (std::int64_t position = 0; position < 60; position += 10) {
            checks.push_back({position, std::vector<double>(position == 0 ? 3 : 1)});
            for (double& cost : checks.back().costs) {
                cost = std::exp(0.05 * random.normal());
            }
        }
        changes += MachineSpeed(checks, 0.05).has_changed() ? 1 : 0;
    }
    CHECK(changes <= 10);
}

TEST_CASE("a race has a step only if it shows in all candidates")
{
    const auto has_step = [](std::vector<double> first, std::vector<double> second) {
        return analysis::has_step({{{.costs = std::move(first)}, {.costs = std::move(second)}}});
    };
    CHECK(has_step({2, 2, 2, 6, 6, 6}, {1, 1, 3, 3, 3, 3}));
    CHECK_FALSE(has_step({2, 2, 2, 6, 6, 6}, {1, 1, 1, 1, 1, 1}));
    CHECK_FALSE(has_step({2, 2, 6, 2, 2, 2}, {1, 1, 3, 1, 1, 1}));
}
