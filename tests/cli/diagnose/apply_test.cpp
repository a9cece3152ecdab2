#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/cli/diagnose/fixtures.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/variable.hpp"

#include <csignal>
#include <cstdlib>

using namespace lamarck;
using namespace lamarck::testing;
using support::Json;
namespace fs = std::filesystem;

namespace {

bool works_in(const fs::path& folder, const std::string& line)
{
    return std::system(("cd " + support::shell_quote(folder.native()) + " && " + line).c_str()) == 0;
}

/// It is judged by CPU time, which other load on the machine hardly changes.
void write_two_faults(const Scratch& scratch, const std::string& name, const std::string& line_end)
{
    write_program(scratch, "two_faults.f90");
    scratch.write(name, support::replace_all(scratch.read("two_faults.f90"), "\n", line_end));
    fs::remove(scratch / "two_faults.f90");
    scratch.write("problem.json", R"({"parameters": {"n": [1]}, "stages": [
        {"shell": "cp {problem_dir}/src/*.f90 . && gfortran -O1 *.f90 -o app", "produces": "app"},
        {"run": ["./app"], "metrics": {"time": "cpu_time"}}]})");
}

/// Two files whose loops are in the wrong order. The cost falls with each that is rewritten, and with `n`.
void write_two_files(const Scratch& scratch)
{
    for (const std::string name : {"one", "two"}) {
        scratch.write(name + ".f90",
                      "subroutine " + name +
                          "(a)\n  implicit none\n  real :: a(99, 99)\n  integer :: i, j\n  do i = 1, 99\n"
                          "    do j = 1, 99\n      a(i, j) = 0\n    end do\n  end do\nend subroutine\n");
    }
    scratch.script("cost", R"sh([ -d rewritten ] && while [ -e "$HOLD" ]; do touch "$HOLD.seen"; sleep 0.05; done
        echo cost $((100 - 10 * $1 - 30 * $(ls rewritten 2>/dev/null | wc -l))))sh");
    scratch.write("problem.json", R"json({"parameters": {"n": [1, 2]}, "baseline": {"n": 1}, "stages": [
        {"shell": "gfortran -c {problem_dir}/one.f90 {problem_dir}/two.f90"},
        {"run": ["{problem_dir}/cost", "{n}"], "metrics": {"time": {"regex": "cost (\\d+)"}}}]})json");
    scratch.write("rules.json", R"({"rules": {"access_order": {"remedies": {"rewrite": "interchange"}}}})");
}

} // namespace

TEST_CASE("patches suit patch and git, and --apply makes the confirmed ones in files that have not changed", "[perf]")
{
    const Scratch scratch;
    const auto [name, line_end] =
        GENERATE(table<std::string, std::string>({{"src/main.f90", "\n"}, {"src/my main.f90", "\r\n"}}));
    write_two_faults(scratch, name, line_end);
    const std::string original = scratch.read(name);
    const Json diagnosis = diagnose(scratch, "--seed 1 --budget 12");
    INFO(diagnosis.pretty());
    CHECK(scratch.read(name) == original);
    CHECK_THAT(at(diagnosis, "notes"), has("must reproduce exactly what the program prints and writes"));
    CHECK(findings_of(diagnosis, "access_order").size() == 1);
    REQUIRE_THAT(at(diagnosis, "chosen"), has("implied_do"));

    const Scratch other;
    const std::string patch = support::shell_quote(*diagnosis.find("best_patch")->as<std::string>());
    other.write(name, original);
    REQUIRE(works_in(other.path(), "patch -s -p1 --binary -F0 <" + patch));
    const std::string patched = other.read(name);
    CHECK_THAT(patched, has("! Slow in two ways") && has("! columns" + line_end));
    other.write(name, original);
    REQUIRE(works_in(other.path(), "git apply --whitespace=nowarn " + patch));
    CHECK(other.read(name) == patched);

    scratch.write(name, original + "! edited\n");
    const ProgramResult refused = run(scratch, "diagnose problem.json --apply");
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, has("has changed since the diagnosis"));
    CHECK(scratch.read(name) == original + "! edited\n");

    scratch.write(name, original);
    CHECK_THAT(at(diagnose(scratch, "--apply"), "applied"), has(name));
    CHECK(scratch.read(name) == patched);
    CHECK_THAT(run(scratch, "diagnose problem.json --apply").err, has("applied already"));
    CHECK(findings_of(diagnose(scratch), "write_setup").empty());
}

TEST_CASE("a source that is not understood gets a message, and is left alone", "[perf]")
{
    const Scratch scratch;
    write_program(scratch, "two_faults.f90", ProgramForm::faulty, "gfortran");
    const std::string fixed = "      program old\n      x = 0\n      do 10 i = 1, 50000000\n10    x = x * 0.5 + i\n"
                              "      print *, x\n      end\n";
    scratch.write("old.f", fixed);
    scratch.write("problem.json", support::replace_all(scratch.read("problem.json"), "two_faults.f90", "old.f"));
    const Json diagnosis = diagnose(scratch, "--apply");
    CHECK_THAT(at(diagnosis, "notes"), has("old.f") && has("left alone"));
    CHECK(at(diagnosis, "hot_spots.1.file") == "old.f");
    CHECK(at(diagnosis, "applied") == "[]");
    CHECK(scratch.read("old.f") == fixed);
}

TEST_CASE("the lattice code's three faults are found, and their remedies keep its output", "[mpi]")
{
    const Scratch scratch;
    fs::copy(source_folder() / "examples/lattice", scratch.path());
    const Json diagnosis = diagnose(scratch);
    Json all = Json::object({{"opt", 2}});
    for (const auto& [rule, file] : {std::pair{"access_order", "physics.f90"},
                                     {"blocking_communication", "halo.f90"},
                                     {"write_setup", "movie.f90"}}) {
        const std::vector<Json> findings = findings_of(diagnosis, rule);
        INFO(rule << at(diagnosis, "hot_spots"));
        REQUIRE_FALSE(findings.empty());
        CHECK(at(findings[0], "file") == file);
        CHECK_THAT(at(findings[0], "remedies"), has(".patch"));
        for (const Json& remedy : *findings[0].find("remedies")->as<Json::Array>()) {
            if (!remedy.find("patch_file")->is_null()) {
                all.set(at(remedy, "name"), true);
            }
        }
    }
    // One run of the baseline, and one with every rewrite. benchmarks/lattice.py measures the gain.
    scratch.write("all.json", all.dump());
    scratch.write("once.json", Json::object({{"extends", at(diagnosis, "remedy_problem")},
                                             {"deterministic", true},
                                             {"reduce", false},
                                             {"cutoff", false}})
                                   .dump());
    succeed(scratch, "tune once.json --fix all.json --budget 2");
    const auto rows = exported(scratch);
    REQUIRE(rows.size() == 2);
    CHECK(rows[0].at("status") == "ok");
    CHECK(rows[1].at("status") == "ok");
    CHECK(rows[1].at("permute_f") == "true");
}

TEST_CASE("--apply waits for an interrupted search, trusts only its own sources, and completes itself", "[diagnose]")
{
    const Scratch scratch;
    const Scratch tools;
    const Variable path("PATH", path_with_forbidden_perf(tools));
    const Variable hold("HOLD", tools.write("hold", ""));
    write_two_files(scratch);
    const std::string original = scratch.read("two.f90");
    Program program(scratch, {"diagnose", "problem.json", "--rules", "rules.json", "--seed", "1"});
    REQUIRE(eventually([&] { return fs::exists(tools / "hold.seen"); }));
    program.signal(SIGINT);
    const ProgramResult interrupted = program.wait();
    CHECK(interrupted.status == 130);
    CHECK_THAT(interrupted.out, has("lamarck resume") && has("problem.json --last"));
    const ProgramResult early = run(scratch, "diagnose problem.json --apply");
    CHECK(early.status == 2);
    CHECK_THAT(early.err, has("has not ended") && has("lamarck resume"));

    fs::remove(tools / "hold");
    succeed(scratch, "resume");
    const Json last = diagnose(scratch, "--last");
    CHECK_THAT(scratch.read(at(last, "best_patch")), has("a/one.f90") && has("a/two.f90"));
    CHECK(at(last, "hot_spots.1.rules.access_order.result") == "fired");
    CHECK(scratch.read("two.f90") == original);

    // It is of this file and this configuration only.
    scratch.write("other/problem.json", R"({"parameters": {"n": [1]}})");
    CHECK(run(scratch, "diagnose other/problem.json --last").status == 2);
    CHECK(run(scratch, "diagnose problem.json --last --config n=2").status == 2);
    CHECK(run(scratch, "diagnose problem.json --last --config n=1").status == 0);

    const std::string kept = at(last, "folder") + "/sources/two.f90";
    scratch.write(kept, "! of a later diagnosis\n" + original);
    CHECK_THAT(run(scratch, "diagnose problem.json --apply").err, has("not what the diagnosis kept"));
    CHECK(scratch.read("two.f90") == original);
    scratch.write(kept, original);

    succeed(scratch, "diagnose problem.json --apply");
    const std::string rewritten = scratch.read("two.f90");
    CHECK(rewritten != original);
    scratch.write("two.f90", original);
    succeed(scratch, "diagnose problem.json --apply");
    CHECK(scratch.read("two.f90") == rewritten);
}

TEST_CASE("a gain that the user's own parameters have a part in says so", "[diagnose]")
{
    const Scratch scratch;
    const Scratch tools;
    const Variable path("PATH", path_with_forbidden_perf(tools));
    write_two_files(scratch);
    succeed(scratch, "tune --seed 1 " + at(diagnose(scratch, "--no-search --rules rules.json"), "remedy_problem"));
    CHECK_THAT(succeed(scratch, "diagnose problem.json --last").out, has("together with n=2"));
}
