#include "problems/fixing/conflicts.hpp"
#include "problems/fixing/fixed_file.hpp"
#include "problems/fixing/fixed_parameters.hpp"
#include "problems/fixing/value_file.hpp"
#include "problems/space/sampler.hpp"
#include "problems/space/size.hpp"
#include "support/formats/json_field.hpp"
#include "support/random.hpp"
#include "support/text.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include <algorithm>

using namespace lamarck;
using namespace lamarck::problems;
using namespace lamarck::testing;

namespace {

const char* const k_fixable = R"({"parameters": {
    "opt": [2, 3], "scheme": {"values": [0, 1, 2], "ordered": false},
    "tile": {"range": [16, 64], "step": 16, "when": "scheme == 1"}, "block": {"values": [1, 2], "when": "scheme == 2"},
    "loops": {"values": ["fragments", "dimensions", "it's"], "virtual": true}},
    "derived": {"overFragments": "loops == 'fragments'", "work": "opt * tile"}, "fixed": {"dimensionality": 2},
    "constraints": ["opt == 3 or scheme != 2", "opt > 0"],
    "baseline": {"opt": 2, "scheme": 0, "loops": "dimensions"}})";

FixedParameters fixed_parameters_from(std::string_view json)
{
    return FixedParameters::from_json(support::JsonField(support::parse_json(json, "fixed")));
}

std::vector<Configuration> everything_in(const Space& space)
{
    std::vector<Configuration> all;
    Sampler sampler(space);
    support::Random random(1);
    const auto is_known = [&](const Configuration& one) { return std::count(all.begin(), all.end(), one) > 0; };
    while (auto next = sampler.draw_new(random, is_known)) {
        all.push_back(*next);
    }
    return all;
}

/// Some options of three configurations, which may or may not go together. Some get a list of their values.
FixedParameters mixed_values(const Space& space, const std::vector<Configuration>& all, support::Random& random)
{
    FixedParameters fixed_parameters;
    for (int source = 0; source < 3; ++source) {
        for (const auto& [name, value] : space.options(random.pick(all))) {
            const std::span<const Value> earlier = fixed_parameters.values_of(name);
            if (find_fixable(space, name) && random.chance(0.35) &&
                std::count(earlier.begin(), earlier.end(), value) == 0) {
                FixedParameters::Entry entry{name, {earlier.begin(), earlier.end()}};
                entry.values.push_back(value);
                fixed_parameters.set(entry);
            }
        }
    }
    return fixed_parameters;
}

FixedValues read_as(const std::string& name, std::string_view text, FixedUse use = FixedUse::fix)
{
    const Scratch scratch;
    return read_fixed_file(scratch.write(name, text), problem_from(k_fixable).space, use);
}

std::string notes_of(const FixedValues& read)
{
    return support::join(read.notes, "\n");
}

} // namespace

TEST_CASE("narrowing and conflicts agree with a look at every configuration", "[fixing]")
{
    const Problem problem = problem_from(k_fixable);
    const Space& space = problem.space;
    const std::vector<Configuration> all = everything_in(space);
    support::Random random(7);
    int conflicts = 0;
    for (int round = 0; round < 80; ++round) {
        const FixedParameters fixed_parameters = mixed_values(space, all, random);
        INFO(fixed_parameters.str());
        std::size_t obeying = 0;
        Assignment seen;
        for (const Configuration& configuration : all) {
            const Assignment options = space.options(configuration);
            const bool obeys = std::all_of(fixed_parameters.begin(), fixed_parameters.end(), [&](const auto& entry) {
                return options.get(entry.name).is_none() ||
                       fixed_parameters.allows(entry.name, options.get(entry.name));
            });
            obeying += obeys ? 1 : 0;
            seen.set_all(obeys ? options : Assignment());
        }
        const bool can_hold = std::all_of(fixed_parameters.begin(), fixed_parameters.end(),
                                          [&](const auto& entry) { return !seen.get(entry.name).is_none(); });
        REQUIRE(find_conflict(space, fixed_parameters).has_value() != can_hold);
        conflicts += can_hold ? 0 : 1;
        const FixedParameters kept = keep_consistent(space, fixed_parameters).kept;
        const Space left = narrowed(space, kept);
        CHECK(!find_conflict(space, kept));
        CHECK(lies_in(left, complete(space, kept, problem.baseline, random)));
        if (can_hold) {
            CHECK(kept == fixed_parameters);
            CHECK(measure_size(left).exact == obeying);
            CHECK(std::count_if(all.begin(), all.end(), [&](const auto& one) { return lies_in(left, one); }) ==
                  static_cast<std::ptrdiff_t>(obeying));
        }
    }
    CHECK(conflicts > 5);
    CHECK(conflicts < 70);
}

TEST_CASE("a fixed value narrows the domain, so no draw or child is rejected for it", "[fixing]")
{
    const Space space = problem_from(R"({"parameters": {"x": {"interval": [0, 1]}, "kind": ["a", "b", "c", "d"],
        "tile": {"range": [112, 1000000000], "step": 32, "init": "pareto"}}, "derived": {"early": "kind < 'c'"}})")
                            .space;
    const Space left = narrowed(space, fixed_parameters_from(R"({"x": 0.123456789, "tile": 320112, "early": false})"));
    CHECK(measure_size(left).describe() == "2");
    CHECK(left.parameters()[1].domain.describe() == R"("c", "d")");
    support::Random random(1);
    Sampler sampler(space);
    PartialConfiguration partial(left);
    for (int i = 0; i < 20; ++i) {
        Configuration child = sampler.draw(random);
        REQUIRE(partial.settle(child, random));
        CHECK(space.searched(child).get("x") == Value(0.123456789));
        CHECK(space.searched(child).get("tile") == Value(320112));
        CHECK(space.options(child).get("early") == Value(false));
    }
    const Domain& kinds = left.parameters()[1].domain;
    CHECK(kinds.moved(kinds.at(1), -5) == kinds.at(0));
    CHECK(kinds.rank(kinds.at(1)) == 1);
}

TEST_CASE("a conflict names only the values and rules that make it", "[fixing]")
{
    const Space space = problem_from(k_fixable).space;
    const auto describe = [&](std::string_view fixed_parameters) {
        return find_conflict(space, fixed_parameters_from(fixed_parameters))->description;
    };
    CHECK(describe(R"({"loops": "fragments", "opt": 2, "scheme": 2, "block": 1})") ==
          "opt=2 and scheme=2 contradict the constraint 'opt == 3 or scheme != 2'");
    CHECK(describe(R"({"opt": 3, "scheme": 0, "tile": 32})") ==
          "scheme=0 and tile=32 contradict the condition of tile, 'scheme == 1'");
    CHECK_THAT(describe(R"({"loops": "dimensions", "overFragments": true})"), has("the formula of overFragments"));
    CHECK_THAT(describe(R"({"work": 7})"), has("work=7 contradicts the formula of work"));
    CHECK(!find_conflict(space, fixed_parameters_from(R"({"tile": 32, "block": 2})")));
}

TEST_CASE("a completion switches its values on, and otherwise keeps to the baseline", "[fixing]")
{
    const Problem problem = problem_from(k_fixable);
    support::Random random(GENERATE(1, 2, 3));
    const auto completed = [&](std::string_view fixed_parameters) {
        return problem.space
            .searched(complete(problem.space, fixed_parameters_from(fixed_parameters), problem.baseline, random))
            .str();
    };
    CHECK(completed(R"({"tile": 48})") == "opt=2 scheme=1 tile=48 loops=dimensions");
    CHECK(completed(R"({"block": 2, "overFragments": true})") == "opt=3 scheme=2 block=2 loops=fragments");
}

TEST_CASE("JSON keeps every fixed value, and a .knowledge file has virtual ones as their derived options", "[fixing]")
{
    const Space space = problem_from(k_fixable).space;
    const FixedParameters fixed_parameters = fixed_parameters_from(R"({"opt": 3, "loops": "it's"})");
    CHECK(read_as("f.json", format_fixed(fixed_parameters, &space, {FixedFormat::json}, "").text).values ==
          fixed_parameters);
    const FixedText vague = format_fixed(fixed_parameters, &space, {FixedFormat::knowledge}, "Two\nlines");
    CHECK(vague.text == "// Two lines\nopt = 3\noverFragments = false\n");
    CHECK(vague.lost == std::vector<std::string>{"loops"});
    CHECK(narrowed(space, read_as("f.knowledge", vague.text).values).parameters()[4].domain.size() == 2);
    CHECK(format_fixed(fixed_parameters_from(R"({"loops": "fragments"})"), &space, {FixedFormat::knowledge}, "")
              .lost.empty());
}

TEST_CASE("a list narrows a parameter to its values", "[fixing]")
{
    const Problem problem = problem_from(k_fixable);
    const FixedParameters lists =
        read_as("f.json", R"({"scheme": [1, "2", 1.0], "tile": [48, 32], "opt": [3]})").values;
    CHECK(lists.str() == "scheme=[1, 2] tile=[48, 32] opt=3");
    CHECK(lists.json().dump() == R"({"scheme":[1,2],"tile":[48,32],"opt":3})");
    CHECK(measure_size(narrowed(problem.space, lists)).exact == 12);
    support::Random random(1);
    CHECK(problem.space.searched(complete(problem.space, lists, problem.baseline, random)).str() ==
          "opt=3 scheme=1 tile=48 loops=dimensions");
    CHECK(keep_consistent(problem.space, fixed_parameters_from(R"({"tile": [16, 32]})"), lists).kept.str() ==
          "tile=32");
    CHECK(keep_consistent(problem.space, fixed_parameters_from(R"({"tile": [16, 64]})"), lists).kept.empty());
    CHECK(format_fixed(lists, &problem.space, {FixedFormat::knowledge}, "").lost ==
          std::vector<std::string>{"scheme", "tile"});

    const Space real = problem_from(R"({"parameters": {"x": {"interval": [-1, 1]}}})").space;
    const Space left = narrowed(real, fixed_parameters_from(R"({"x": [-0.5, 0.25, -0.75]})"));
    CHECK(everything_in(left).size() == 3);
}

TEST_CASE("fixed files are read as people and programs write them", "[fixing]")
{
    CHECK(read_as("f.json", "\xEF\xBB\xBF{\"opt\": \"3\", // why\r\n \"loops\": \"FRAGMENTS\", \"tile\": 32.0}")
              .values.str() == "opt=3 loops=fragments tile=32");
    CHECK(read_as("best", R"({"trial": 4, "config": {"opt": 3}, "metrics": {}})").values.str() == "opt=3");
    CHECK(read_as("f.json", R"({"best": {"opt": 3}})").values.str() == "opt=3");
    CHECK_THAT(notes_of(read_as("f.json", R"({"opt": 3, "tile": null})")), has("ignored, as null: tile"));
    const FixedValues whole = read_as("f.knowledge", "dimensionality = 2\nscheme = 0\ntile = 0\nblock = 2\nopts = 3\n");
    CHECK(whole.values.str() == "scheme=0");
    CHECK_THAT(notes_of(whole), has("opts (did you mean opt?)") && has("inactive with its other values: block, tile"));
    const FixedValues tuned =
        read_as("f.knowledge", std::string("// Trial 1, tuned by lamarck.\n// Repaired by the generator: tile\n") +
                                   "scheme = 1\ntile = 0\n");
    CHECK(tuned.values.str() == "scheme=1");
    CHECK_THAT(notes_of(tuned), has("tile is left to the search"));
    const FixedValues related =
        read_as("f.knowledge", "dimensionality = 3\nopt = 3\nscheme = 1\ntile = 128\n", FixedUse::start);
    CHECK(related.values.str() == "opt=3 scheme=1");
}

TEST_CASE("a fixed file that contradicts the problem is refused", "[fixing]")
{
    CHECK_THROWS_WITH(read_as("f.json", "{\n\"opt\": 4}"), has("f.json:2: opt: 'opt' cannot be 4") && has("2, 3"));
    CHECK_THROWS_WITH(read_as("f.json", R"({"opt": 4})", FixedUse::start), has("cannot be 4"));
    CHECK_THROWS_WITH(read_as("f.json", R"({"shceme": 1})"), has("did you mean 'scheme'?"));
    CHECK_THROWS_WITH(read_as("f.json", R"({"opt": [[2]]})"), has("expected a number"));
    CHECK_THROWS_WITH(read_as("f.json", R"({"opt": []})"), has("a list of 1 to"));
    CHECK_THROWS_WITH(read_as("f.json", "{\"opt\": [2,\n4]}"), has("f.json:2") && has("cannot be 4"));
    CHECK_THROWS_WITH(read_as("f.json", R"({"config": null})"), has("holds no configuration"));
    CHECK_THROWS_WITH(read_as("f.json", R"({"opt": 3, "dimensionality": 3})"), has("fixes it at 2"));
    CHECK_THROWS_WITH(read_as("f.knowledge", "scheme = 0\ntile = 32\n"), has("the condition of tile"));
    CHECK_THROWS_WITH(read_as("f.knowledge", "other = 1\nscheme = 1\ntile = 7\n"), has("'tile' cannot be 7"));
    CHECK_THROWS_WITH(read_as("f.knowledge", "\n"), has("is empty"));
    CHECK_THROWS_WITH(read_as("f.knowledge", "other = 1\n"), has("none of its values"));
    CHECK_THROWS_WITH(read_as("f.knowledge", "opt = 2\nscheme = 2\n", FixedUse::start),
                      has("f.knowledge: opt=2 and scheme=2 contradict the constraint"));
}
