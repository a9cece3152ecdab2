#include "evaluator/inputs.hpp"
#include "evaluator/machine.hpp"
#include "evaluator/work_area.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "tests/evaluator/bench.hpp"
#include "tests/harness/catch.hpp"

#include <set>

namespace lamarck::testing {
namespace fs = std::filesystem;
using evaluator::WorkArea;
namespace {

std::string listing(const fs::path& folder)
{
    std::set<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        names.insert(entry.path().filename());
    }
    return support::join({names.begin(), names.end()}, " ");
}

std::string names_of(const std::vector<problems::Input>& inputs)
{
    std::vector<std::string> names;
    names.reserve(inputs.size());
    for (const problems::Input& input : inputs) {
        names.push_back(input.name);
    }
    return support::join(names, " ");
}

std::vector<problems::Input> inputs_of(const fs::path& file)
{
    const problems::Problem problem = problems::read_problem(problems::load_definition(file));
    return evaluator::find_inputs(problem, problems::read_procedure(problem));
}

} // namespace

TEST_CASE("each search gets a new folder with a plain name")
{
    const Scratch scratch;
    CHECK(WorkArea::create_below(scratch / "a/b", "my/ö x") == scratch / "a/b/my----x.1");
    CHECK(WorkArea::create_below(scratch / "a/b", "my/ö x") == scratch / "a/b/my----x.2");
    CHECK_THROWS_AS(WorkArea::create_below(scratch.write("file", ""), "p"), support::InputError);
    const WorkArea area(scratch / "new");
    CHECK(fs::is_directory(scratch / "new"));
}

TEST_CASE("a work area keeps the best trials and the latest failures")
{
    const Scratch scratch;
    WorkArea area(scratch.path());
    int trial = 0;
    for (const double cost : {5, 1, 4, 9, 2}) {
        scratch.write(area.open(++trial) / "cost", std::to_string(cost));
        area.keep_if_among_best(trial, trial, cost);
    }
    CHECK(listing(scratch.path()) == "trial-2 trial-3 trial-5");
    for (const int failed : {11, 12, 13, 14, 15, 12, 16, 17}) {
        area.open(++trial);
        area.keep_failure(trial, failed);
    }
    area.open(99);
    CHECK(area.finish(5) == scratch / "trial-5");
    CHECK(scratch.read("trial-5/cost").starts_with("2"));
    CHECK(listing(scratch.path()) == "failed-12 failed-14 failed-15 failed-16 failed-17 trial-5");
}

TEST_CASE("a work area that is opened again drops only what was unfinished")
{
    const Scratch scratch;
    for (const char* name : {"running-3/f", "trial-1/f", "failed-2/f", "running-notes/f"}) {
        scratch.write(name, "");
    }
    WorkArea area(scratch.path());
    CHECK(listing(scratch.path()) == "failed-2 running-notes trial-1");
    for (int trial = 4; trial < 9; ++trial) {
        CHECK(fs::is_empty(area.open(3)));
        area.keep_if_among_best(3, trial, trial);
    }
    CHECK(area.finish(1) == scratch / "trial-1");
    CHECK(listing(scratch.path()) == "failed-2 running-notes trial-1");
}

TEST_CASE("the declared inputs are the files that a stage lists, and its templates")
{
    const Scratch scratch;
    const fs::path folder = "odd: [name]";
    for (const char* name : {"a.c", "b.c", "t.in", "lib/deep/c.h", "unused"}) {
        scratch.write(folder / name, name);
    }
    const auto found = [&](const std::string& stage) {
        return names_of(inputs_of(scratch.write(folder / "p.json", with_stages(stage, R"("fixed": {"f": "b"}, )"))));
    };
    CHECK(found(R"({"run": ["cat", "{problem_dir}/a.c"]})").empty());
    CHECK(found(R"({"run": ["./x", "{problem_dir}/a.c"], "inputs": ["lib", "b.*"]})") == "b.c lib/deep/c.h");
    CHECK(found(R"({"run": ["./x"], "files": {"t": {"template": "t.in"}}})") == "t.in");
}

TEST_CASE("the machine is described by its CPU and the compilers that the stages name")
{
    const Scratch scratch;
    const std::string compiler = scratch.script("x86-gcc-99", "echo Banner; echo 'mock 99.1'");
    const std::string mark = scratch.script("cc", "touch \"$0.ran\"").native() + ".ran";
    const auto describe = [&](const std::string& stage) {
        const std::string fixed = R"("fixed": {"gcc": "a name, not a program"}, )";
        return evaluator::describe_machine(problems::read_procedure(scratch.problem(with_stages(stage, fixed))));
    };
    const evaluator::Machine machine = describe(R"({"shell": "echo {x} && ()" + compiler + R"j( a.c)"})j");
    CHECK(machine.platform() == machine.cpu + ", mock 99.1");
    CHECK((!machine.cpu.empty() && machine.cpus >= 1 && machine.memory > 0));
    CHECK_THAT(machine.json().dump(), has("mock 99.1") && has("Linux"));
    const auto usual = describe(R"({"run": ["c++"]})").toolchain;
    CHECK(describe(R"({"run": ["{problem_dir}/cc", "gcc"]})").toolchain == usual);
    CHECK(describe(R"({"run": ["{gcc}"]})").toolchain == usual);
    CHECK(!fs::exists(mark));
}

TEST_CASE("the names of running folders come round again, but never one that is in use")
{
    const Scratch scratch;
    evaluator::WorkArea area(scratch.path());
    const fs::path slow = area.open(1);
    std::set<fs::path> names;
    for (std::uint64_t job_id = 2; job_id < 3500; ++job_id) {
        names.insert(area.open(job_id));
        area.discard(job_id);
    }
    CHECK(names.size() == 1000);
    CHECK_FALSE(names.contains(slow));
    CHECK(listing(scratch.path()) == "running-0001");
}

} // namespace lamarck::testing
