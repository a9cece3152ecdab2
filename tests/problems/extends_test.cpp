#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include "problems/file/problem_file.hpp"
#include "problems/space/sampler.hpp"
#include "support/files.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

#include <set>

using namespace lamarck;
using namespace lamarck::problems;
using testing::has;
using testing::Scratch;
namespace fs = std::filesystem;

namespace {

constexpr std::string_view k_base = R"({
  "name": "base", "family": "solver", "aspects": {"kind": "a", "size": 1},
  "parameters": {"tile": {"range": [1, 8], "step": 1}, "unroll": [1, 2]},
  "fixed": {"dims": 2},
  "constraints": ["tile < 8"], "check": "time < 9",
  "baseline": {"tile": 4, "unroll": 1},
  "objective": {"minimize": "time"},
  "stages": [{"run": ["a"]}, {"run": ["b"]}]
})";

Problem variant(const std::string& members)
{
    const Scratch scratch;
    scratch.write("base.json", k_base);
    return scratch.problem(R"({"extends": "base.json", )" + members + "}");
}

std::string baseline_options(const Problem& problem)
{
    return problem.space.options(problem.baseline.value()).str();
}

/// The only stage of a problem that inherits it from `folder`, by way of a file in a third folder.
Stage inherited_stage(const Scratch& scratch, const std::string& folder, const std::string& stage)
{
    scratch.write(folder + "/base.json", R"({"parameters": {"n": [1]}, "stages": [)" + stage + "]}");
    scratch.write("middle/middle.json", R"({"extends": "../)" + folder + R"(/base.json"})");
    return read_procedure(scratch.problem(R"({"extends": "middle/middle.json"})")).stages.at(0);
}

fs::path rendered_path(const Template& text, const Scratch& scratch)
{
    const Assignment values({{"problem_dir", Value(scratch.path().string())}});
    return fs::path(text.render(values).value()).lexically_normal();
}

} // namespace

TEST_CASE("a variant inherits all but the name, and merges sections entry by entry")
{
    const Problem problem = variant(R"("aspects": {"size": 2}, "parameters": {"tile": [2, 4], "simd": [true]},
        "baseline": {"simd": true}, "constraints": "tile > 1", "check": ["time > 1"],
        "objective": {"maximize": "time"}, "stages": [{"run": ["c"]}])");
    CHECK(problem.name == "problem");
    CHECK(problem.family == "solver");
    CHECK(problem.aspects == std::map<std::string, std::string>{{"kind", "a"}, {"size", "2"}});
    CHECK(problem.space.parameters()[0].domain.describe() == "2, 4");
    CHECK(baseline_options(problem) == "tile=4 unroll=1 simd=true dims=2");
    CHECK(problem.space.constraints().size() == 2);
    CHECK(problem.goal.checks.size() == 2);
    CHECK(problem.goal.objective.direction == Direction::maximize);
    CHECK(read_procedure(problem).stages.size() == 1);
}

TEST_CASE("a variant removes with null, and gives an option another role by defining it")
{
    CHECK(baseline_options(variant(R"("parameters": {"unroll": null}, "fixed": {"dims": null})")) == "tile=4");
    CHECK(baseline_options(variant(R"("fixed": {"unroll": 7})")) == "tile=4 dims=2 unroll=7");
    CHECK(baseline_options(variant(R"("parameters": {"unroll": null}, "derived": {"unroll": "2 * tile"})")) ==
          "tile=4 unroll=8 dims=2");
    CHECK(baseline_options(variant(R"("parameters": {"dims": [2, 3]}, "baseline": {"dims": 3})")) ==
          "tile=4 unroll=1 dims=3");
    CHECK(variant(R"("constraints": null)").space.constraints().empty());
    CHECK_FALSE(variant(R"("baseline": null)").baseline);
}

TEST_CASE("removing an option that is not there is a mistake")
{
    CHECK_THROWS_WITH(variant(R"("parameters": {"unrol": null})"),
                      has("problem.json:1: parameters.unrol: null removes 'unrol'") && has("did you mean 'unroll'?"));
    CHECK_THROWS_WITH(variant(R"("fixed": {"unroll": null})"), has("does not have it under \"fixed\""));
    CHECK_THROWS_WITH(variant(R"("derived": {"x": null})"), has("does not have it under \"derived\""));
}

TEST_CASE("an error names the file in which the value stands")
{
    CHECK_THROWS_WITH(variant(R"("parameters": {"tile": null})"), has("base.json:5: constraints[0]"));
    CHECK_THROWS_WITH(variant(R"("constraints": ["tiel > 1"])"), has("problem.json:1: constraints"));
}

TEST_CASE("a missing file, a cycle and too long a chain are refused")
{
    const Scratch scratch;
    CHECK_THROWS_WITH(scratch.problem(R"({"extends": "absent.json"})"), has("absent.json does not exist"));
    CHECK_THROWS_WITH(scratch.problem(R"({"extends": "./problem.json"})"), has("a cycle"));
    scratch.write("sub/other.json", R"({"extends": "../problem.json"})");
    CHECK_THROWS_WITH(scratch.problem(R"({"extends": "sub/other.json"})"),
                      has("other.json:1: extends") && has("a cycle"));

    scratch.write("0", k_base);
    for (std::size_t i = 1; i <= k_max_extends_depth + 1; ++i) {
        scratch.write(std::to_string(i), R"({"extends": ")" + std::to_string(i - 1) + "\"}");
    }
    CHECK(read_problem(load_definition(scratch / "16")).family == "solver");
    CHECK_THROWS_WITH(load_definition(scratch / "17"), has("limit of 16 files"));
}

TEST_CASE("the limit on options holds for the merged problem")
{
    std::vector<std::string> entries;
    while (entries.size() < k_max_options) {
        entries.push_back("\"f" + std::to_string(entries.size()) + "\": 1");
    }
    CHECK_THROWS_WITH(variant(R"("fixed": {)" + support::join(entries, ",") + "}"), has("limit of 2000 entries"));
}

TEST_CASE("inherited paths start at the folder of the file that wrote them, whatever it is called")
{
    for (const std::string folder : {"common", "my {n} [1]"}) {
        const Scratch scratch;
        const fs::path source = scratch.write(folder + "/k.c", "{problem_dir}/k.c");
        const Stage stage = inherited_stage(scratch, folder, R"({"run": ["{problem_dir}/k.c"], "inputs": "*.c",
            "env": {"inputs": "{problem_dir}/k.c"}, "files": {"k": {"template": "k.c"}}})");
        CHECK(rendered_path(stage.run.at(0), scratch) == source);
        CHECK(rendered_path(stage.environment.at(0).second, scratch) == source);
        CHECK(support::glob_files(stage.inputs.value().at(0)) == std::vector{source});
        CHECK(stage.files.at(0).source == source);
        if (folder == "common") {
            CHECK(rendered_path(stage.files[0].lines.at(0), scratch) == source);
        }
    }
}

TEST_CASE("inherited text that only looks like a path stays as it is")
{
    const Scratch scratch;
    const Stage stage = inherited_stage(scratch, "common", R"({"run": ["{{problem_dir}}"],
        "files": {"settings": "a = 1", "template": "b", "inputs": "c"}, "metrics": {"table": "wall"}})");
    CHECK(stage.run.at(0).render({}) == "{problem_dir}");
    CHECK(stage.files.at(0).lines.at(0).render({}) == "a = 1");
    CHECK(stage.files.at(1).lines.at(0).render({}) == "b");
    CHECK(stage.files.at(2).lines.at(0).render({}) == "c");
}

TEST_CASE("the name of a folder never becomes shell syntax")
{
    const Scratch scratch;
    const std::string stage = R"({"shell": "{problem_dir}/a"})";
    CHECK(rendered_path(inherited_stage(scratch, "common", stage).shell.value(), scratch) == scratch / "common/a");
    for (const char* folder : {"my files", "a;b", "$x", "it's"}) {
        CHECK_THROWS_WITH(inherited_stage(scratch, folder, stage), has("base.json:1: ") && has("under \"env\""));
        CHECK(inherited_stage(scratch, folder, R"({"shell": "\"$D\"/a", "env": {"D": "{problem_dir}"}})").shell);
    }
}

TEST_CASE("the four Poisson problems share one space")
{
    std::set<std::string> names;
    for (const std::string name : {"2d-const", "2d-var", "3d-const", "3d-var"}) {
        const Problem problem =
            read_problem(load_definition(testing::source_folder() / "examples/poisson" / (name + ".json")));
        names.insert(problem.name);
        CHECK(problem.family == "poisson");
        CHECK(problem.baseline);
        CHECK(problem.space.options(*problem.baseline).get("maxLevel") == Value(name.starts_with("3d") ? 7 : 10));
        CHECK(read_procedure(problem).stages.size() == 3);
        support::Random random(17);
        Sampler sampler(problem.space);
        for (int i = 0; i < 50; ++i) {
            const Configuration drawn = sampler.draw(random);
            REQUIRE(problem.space.match(problem.space.searched(drawn)).configuration == drawn);
        }
    }
    CHECK(names.size() == 4);
}

TEST_CASE("an exastencils block is inherited from another folder, and its stages merge key by key")
{
    const Scratch scratch;
    const fs::path base = testing::source_folder() / "examples/poisson/2d-const.json";
    const Procedure procedure = read_procedure(scratch.problem(R"({"extends": )" + support::Json(base.string()).dump() +
                                                               R"(, "exastencils": {"run": {"timeout": 7}}})"));
    CHECK(procedure.stages.at(2).limits.seconds == 7);
    CHECK(procedure.stages.at(2).limits.memory);
    CHECK(fs::equivalent(rendered_path(procedure.stages.at(0).run.at(1), scratch), base.parent_path() / "generate.py"));
    CHECK(fs::equivalent(procedure.exastencils.value().base, base.parent_path()));
}
