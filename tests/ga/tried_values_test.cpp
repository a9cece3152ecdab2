#include "ga/guided/tried_values.hpp"

#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

using namespace lamarck;

TEST_CASE("an untried value counts by its distance, and not while it is inactive")
{
    const problems::Problem problem = testing::problem_from(R"({"parameters": {"on": [false, true],
        "mode": {"values": ["a", "b", "c"], "when": "on"}, "size": {"range": [0, 100]}}})");
    const auto with = [&](bool on, const char* mode, int size) {
        problems::Assignment values({{"on", problems::Value(on)}, {"size", problems::Value(size)}});
        if (on) {
            values.set("mode", problems::Value(mode));
        }
        return problem.space.match(values).configuration.value();
    };
    ga::guided::TriedValues tried(problem.space);
    CHECK(tried.count_untried(with(true, "a", 50)) == 3);
    CHECK(tried.count_untried(with(false, "", 50)) == 2);
    tried.add(with(true, "a", 50));
    CHECK(tried.count_untried(with(true, "a", 50)) == 0);
    CHECK(tried.count_untried(with(true, "b", 100)) == 2);
    CHECK(tried.count_untried(with(true, "a", 45)) == Approx(0.2));
    CHECK(tried.count_untried(with(false, "", 55)) == Approx(1.2));
}
