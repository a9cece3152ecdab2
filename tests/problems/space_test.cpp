#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include "problems/space/partial_configuration.hpp"
#include "problems/space/size.hpp"
#include "support/formats/json_field.hpp"
#include "support/random.hpp"

#include <cmath>

using namespace lamarck;
using namespace lamarck::problems;
using testing::has;
using testing::problem_from;

namespace {

// Options stand before those that they read, since the file's order must not matter.
constexpr std::string_view k_example = R"({
  "parameters": {
    "inner": {"values": [1, 2], "when": "tile > 8"},
    "tile": {"range": [8, 32], "step": 8, "when": "tiled"},
    "scheme": [0, 1, 2],
    "loops": {"values": ["fragments", "dimensions"], "virtual": true}
  },
  "derived": {"area": "tile ** dims", "tiled": "scheme > 0", "twice": "2 * dims"},
  "fixed": {"dims": 2},
  "constraints": ["area <= 600", "scheme != 2 or loops == 'fragments'"]
})";

Assignment parameter_values(std::string_view json)
{
    const support::Json document = support::parse_json(json, "values");
    return Assignment::from_json(support::JsonField(document));
}

Configuration configuration(const Space& space, std::string_view json)
{
    return space.match(parameter_values(json)).configuration.value();
}

SpaceSize size_of(std::string_view json)
{
    return measure_size(problem_from(json).space);
}

} // namespace

TEST_CASE("options are the active parameters, the derived ones with a value, and the fixed ones")
{
    const Space space = problem_from(k_example).space;
    const Configuration tiled =
        configuration(space, R"({"scheme": 1, "tile": 16.0, "inner": 2, "loops": "fragments"})");
    CHECK(space.searched(tiled).str() == "inner=2 tile=16 scheme=1 loops=fragments");
    CHECK(space.options(tiled).str() == "inner=2 tile=16 scheme=1 loops=fragments area=256 tiled=true twice=4 dims=2");

    const Configuration plain = configuration(space, R"({"scheme": 0, "loops": "fragments"})");
    CHECK(space.options(plain).str() == "scheme=0 loops=fragments tiled=false twice=4 dims=2");
    CHECK(configuration(space, R"({"scheme": 0, "tile": 16, "inner": 9, "loops": "fragments"})") == plain);
    CHECK(plain.digest() != tiled.digest());
}

TEST_CASE("virtual and private options are not written for the generator")
{
    const Space space = problem_from(R"({"parameters": {"v": {"values": [1], "virtual": true}, "p": [2]},
                                         "derived": {"_half": "p / 2", "d": "v + p"}, "fixed": {"f": "x"}})")
                            .space;
    CHECK(searched_keys(space) == std::vector<std::string>{"p", "d"});
    const Assignment options = space.options(configuration(space, R"({"v": 1, "p": 2})"));
    CHECK(with_options({}, space, options).text() == "p = 2\nd = 3\nf = \"x\"\n");
}

TEST_CASE("values that make no configuration get a complaint")
{
    const Space space = problem_from(k_example).space;
    const auto complaint = [&](std::string_view json) { return space.match(parameter_values(json)).complaint; };
    CHECK_THAT(complaint(R"({"scheme": 1, "loops": "fragments"})"), has("'tile' has no value"));
    CHECK_THAT(complaint(R"({"scheme": "0", "loops": "fragments"})"),
               has(R"('scheme' cannot be "0")") && has("0, 1, 2"));
    CHECK_THAT(complaint(R"({"scheme": 1, "tile": 32, "inner": 1, "loops": "fragments"})"),
               has("tile=32") && has("violates the constraint 'area <= 600'"));
}

TEST_CASE("settling any genes gives a canonical valid configuration, or leaves them alone")
{
    const Space space = problem_from(k_example).space;
    support::Random random(11);
    PartialConfiguration partial(space);
    int settled = 0;
    for (int i = 0; i < 500; ++i) {
        Configuration candidate;
        for (const Parameter& parameter : space.parameters()) {
            candidate.genes.push_back(random.chance(0.2) ? Gene::inactive : parameter.domain.draw(random));
        }
        const Configuration before = candidate;
        if (partial.settle(candidate, random)) {
            ++settled;
            REQUIRE(space.match(space.searched(candidate)).configuration == candidate);
        } else {
            REQUIRE(candidate == before);
        }
    }
    CHECK(settled > 250);
    CHECK(settled < 450);
}

TEST_CASE("repairs are inherited where they fall on a parameter, in its domain, and keep it valid")
{
    const Space space = problem_from(k_example).space;
    const Configuration asked = configuration(space, R"({"scheme": 1, "tile": 8, "loops": "dimensions"})");
    const auto heir = [&](std::string_view json) {
        return space.searched(space.inherit(asked, parameter_values(json))).str();
    };
    CHECK(heir(R"({"scheme": 0, "other": 1})") == "scheme=0 loops=dimensions");
    CHECK(heir(R"({"tile": 9, "dims": 3})") == "tile=8 scheme=1 loops=dimensions");
    CHECK(heir(R"({"scheme": 2, "loops": "fragments"})") == "tile=8 scheme=2 loops=fragments");
    CHECK(heir(R"({"tile": 32, "loops": "fragments"})") == "tile=8 scheme=1 loops=fragments");
}

TEST_CASE("a dependency cycle is spelt out")
{
    CHECK_THROWS_WITH(problem_from(R"({"parameters": {"a": {"values": [1], "when": "a"}}})"),
                      has("parameters.a.when: dependency cycle: a -> a"));
    CHECK_THROWS_WITH(
        problem_from(R"({"parameters": {"z": {"values": [1], "when": "a"}, "a": {"values": [1], "when": "b"}},
                                       "derived": {"b": "c + 1", "c": "a"}})"),
        has("dependency cycle: a -> b -> c -> a"));
    CHECK_THROWS_WITH(problem_from(R"({"parameters": {"a": [1]}, "derived": {"b": "c", "c": "b"}})"),
                      has("b -> c -> b"));
}

TEST_CASE("a constraint that the fixed options violate is refused at once")
{
    CHECK_THROWS_WITH(problem_from(R"({"parameters": {"a": [1]}, "fixed": {"n": 3}, "derived": {"m": "n + 1"},
                                       "constraints": ["m < 4"]})"),
                      has("problem.json:2: constraints[0]: 'm < 4' is false whatever the parameters are"));
}

TEST_CASE("small spaces and free ranges are counted exactly")
{
    // Without tiles 2, with scheme 1 twice the 5 settings of tile and inner, and with scheme 2 once.
    CHECK(size_of(k_example).exact == 17U);
    CHECK(size_of(R"({"parameters": {"a": {"range": [1, 1e9]}, "b": [1, 2, 3]}})").describe() == "3,000,000,000");
    CHECK(size_of(R"({"parameters": {"a": {"interval": [0, 1]}, "b": [1, 2]}})").describe() ==
          "2 times 1 real interval");
    CHECK(size_of(R"({"parameters": {"a": {"values": [1, 2], "when": false}}})").exact == 1U);
}

TEST_CASE("one empty group makes a space empty, whatever the others are")
{
    for (const std::string constraints :
         {R"(["a > 2"])", R"(["a > 2", "b < c"])", R"(["b < c", "a > 2 + 0 * a * d * e"])"}) {
        const SpaceSize size = size_of(R"({"parameters": {"b": {"range": [1, 1e12]}, "c": {"range": [1, 1e12]},
                                           "a": [1, 2], "d": [1], "e": [1]}, "constraints": )" +
                                       constraints + "}");
        CHECK(size.describe() == "0");
    }
}

TEST_CASE("huge spaces are estimated")
{
    const std::string cube =
        R"({"parameters": {"a": {"range": [1, 1e9]}, "b": {"range": [1, 1e9]}, "c": {"range": [1, 1e9]}})";
    CHECK(size_of(cube + "}").describe() == "about 1.0e+27");
    const SpaceSize ordered = size_of(cube + R"(, "constraints": ["a < b < c"]})");
    CHECK_FALSE(ordered.exact);
    CHECK(ordered.log10 == Approx(27 - std::log10(6)).margin(0.01));
    CHECK(size_of(cube + R"(, "constraints": ["a + b + c == 1000"]})").describe() == "at most 1.0e+27");
    CHECK(size_of(R"({"parameters": {"a": {"interval": [0, 1]}}, "constraints": ["a < 0.5"]})").describe() ==
          "about 5.0e-01 times 1 real interval");
}
