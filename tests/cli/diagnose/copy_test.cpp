// However a problem reaches its files and its compilers, the work is done in the copy, and the compilers are seen.
#include "evaluator/process/environment.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/cli/diagnose/fixtures.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/variable.hpp"

#include <cstdint>

#include <fmt/core.h>

using namespace lamarck;
using namespace lamarck::testing;
using support::Json;
using support::replace_all;
namespace fs = std::filesystem;

namespace {

/// A program in app/ whose cost halves with the flag of the one rule, and a compiler that is not on the PATH.
class Project {
public:
    Project() : m_path("PATH", path_with_forbidden_perf(m_tools))
    {
        m_scratch.write("app/main.c", "#include <stdio.h>\n#ifndef COST\n#define COST 100\n#endif\n"
                                      "int main(void) { printf(\"cost %d\\n\", COST); }\n");
        m_scratch.write("rules.json", R"({"rules": {"mine": {"scope": "program", "when": "cpus > 0",
            "remedies": [{"name": "cheap", "flags": "-DCOST=50"}]}}})");
        const std::string real = evaluator::find_program("gcc", evaluator::current_environment()).value();
        for (const char* name : {"opt/gcc", "my opt/gcc"}) {
            m_tools.script(name, "exec " + real + " \"$@\"");
        }
    }

    const Scratch& scratch() const { return m_scratch; }

    /// APP stands for the path of the program's folder, and TOOLS for the one with the compilers.
    std::string filled(const std::string& text) const
    {
        return replace_all(replace_all(text, "APP", (m_scratch / "app").native()), "TOOLS", m_tools.path().native());
    }

    void write(const std::string& name, const std::string& text) const { m_scratch.write("app/" + name, filled(text)); }

    /// `more` follows the first parameter.
    void write_problem(const std::string& build, const std::string& program, const std::string& more = "") const
    {
        write("problem.json", fmt::format(R"json({{"parameters": {{"n": [1]{}}}, "stages": [{},
            {{"shell": "{}", "metrics": {{"time": {{"regex": "cost (\\d+)"}}}}}}]}})json",
                                          more, build, program));
    }

    /// The diagnosis, after which the program's folder must be as before.
    Json run_diagnose(const std::string& options = "--no-search") const
    {
        const auto before = contents_below(m_scratch / "app");
        Words arguments = support::split_words("diagnose app/problem.json --json --rules rules.json " + options);
        arguments.insert(arguments.end(), {"--work-dir", "größe x"});
        const ProgramResult ended = Program(m_scratch, arguments).wait();
        INFO(ended.err);
        CHECK((contents_below(m_scratch / "app") == before));
        REQUIRE(ended.status == 0);
        return ended.json();
    }

private:
    Scratch m_scratch;
    Scratch m_tools;
    Variable m_path;
};

} // namespace

TEST_CASE("a compiler that is named by its absolute path is seen, and gets the flags", "[diagnose]")
{
    const Project project;
    const auto [build, more] = GENERATE(table<std::string, std::string>({
        {R"({"shell": "TOOLS/opt/gcc {problem_dir}/main.c -o app"})", ""},
        {R"({"shell": "test -x TOOLS/opt/gcc && 'TOOLS/my opt/gcc' {problem_dir}/main.c -o app"})", ""},
        {R"({"run": ["make", "-f", "{problem_dir}/Makefile", "VPATH=tree", "CC=TOOLS/opt/gcc"]})", ""},
        {R"({"run": ["make", "-f", "{problem_dir}/Makefile", "VPATH=tree"], "env": {"CC": "TOOLS/opt/gcc -w"}})", ""},
        {R"({"run": ["make", "-f", "{problem_dir}/Makefile", "VPATH=tree"]})", ""},
        {R"({"run": ["make", "-f", "{problem_dir}/own.mk", "VPATH=tree"]})", ""},
        {R"({"shell": "{cc} {problem_dir}/main.c -o app${{cc}}"})",
         R"(, "cc": ["gcc", "TOOLS/opt/gcc"]}, "baseline": {"n": 1, "cc": "TOOLS/opt/gcc")"},
        {R"({"shell": "sh build.sh", "files": {"build.sh": {"template": "build.in"}}})", ""},
    }));
    INFO(build);
    const Variable inherited("CC", project.filled("TOOLS/opt/gcc"));
    project.write("Makefile", "app: main.c\n\t$(CC) $< -o $@\n");
    project.write("own.mk", "CC = TOOLS/opt/gcc\napp: main.c\n\t$(CC) $< -o $@\n");
    project.write("build.in", "TOOLS/opt/gcc \"{problem_dir}/main.c\" -o app\n");
    project.write_problem(build, "./app", more);
    CHECK(at(project.run_diagnose("--budget 2"), "settings.flags") == R"({"gcc":"-DCOST=50"})");
}

TEST_CASE("a build changes nothing in the user's folder, however it gets there", "[diagnose]")
{
    const Project project;
    const auto [build, more] = GENERATE(table<std::string, std::string>({
        {R"({"shell": "sh go", "files": {"go": {"template": "go.in"}}})", ""},
        {R"({"shell": "sh go", "files": {"go": {"template": "sub/up.in", "directory": "sub"}}})", ""},
        {R"({"shell": "make -CAPP"})", ""},
        {R"({"shell": "make -C {source}"})", R"(}, "fixed": {"source": "APP")"},
        {R"({"shell": "make -f {problem_dir}/top.mk"})", ""},
        {R"({"shell": "sh {problem_dir}/go.sh"})", ""},
    }));
    INFO(build);
    project.write("Makefile", "app: main.c\n\t$(CC) $< -o $@\n");
    project.write("go.in", "cd '{problem_dir}' && { make; }\n");
    project.write("sub/up.in", "cd '{problem_dir}/..' && make\n");
    project.write("top.mk", "TOP = APP\nall:\n\tcd \"$(TOP)\" && make\n");
    project.write("go.sh", "touch APP/a 'APP/b' \"APP/c\" && cd APP && make\n");
    project.write_problem(build, "tree/app", more);
    CHECK(at(project.run_diagnose(), "compilers") == R"(["gcc"])");
}

TEST_CASE("a build that leaves the copy gets a note, and what is excluded keeps its absolute path", "[diagnose]")
{
    const Project project;
    project.write("data/cost.txt", "cost 7\n");
    project.scratch().write("elsewhere/main.c", "int main(void) {}\n");
    project.write_problem(R"({"shell": "cd APP/data/../../elsewhere && cc main.c"})", "cat APP/data/cost.txt");
    CHECK_THAT(at(project.run_diagnose("--no-search --exclude data"), "notes"), has("elsewhere, outside the copy"));
}

TEST_CASE("a large file is shared, but a run cannot write into the user's", "[diagnose]")
{
    const Project project;
    for (const char* name : {"input.dat", "frozen.dat", "result.dat"}) {
        fs::resize_file(project.scratch().write(fs::path("app") / name, ""), (16U << 20U) + 1);
    }
    fs::permissions(project.scratch() / "app/frozen.dat", fs::perms::owner_read);
    project.write_problem(R"({"shell": "cc {problem_dir}/main.c -o app"})", "./app | tee {problem_dir}/result.dat");
    const fs::path folder = at(project.run_diagnose(), "folder");
    CHECK(fs::read_symlink(folder / "tree/input.dat") == folder / "large/input.dat");
    CHECK(fs::equivalent(folder / "tree/frozen.dat", project.scratch() / "app/frozen.dat"));
    CHECK_FALSE(fs::is_symlink(folder / "tree/result.dat"));
    CHECK(fs::file_size(folder / "tree/result.dat") == (16U << 20U) + 1);

    fs::resize_file(project.scratch() / "app/input.dat", std::uint64_t{5} << 30U);
    const ProgramResult refused = run(project.scratch(), "diagnose app/problem.json");
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, has("input.dat") && has("chmod a-w"));
    CHECK(fs::is_empty(project.scratch() / "lamarck-work"));
}

TEST_CASE("CMake's own programs are no sources, and its Fortran is rewritten under make and Ninja", "[diagnose]")
{
    const std::string generator = GENERATE("Unix Makefiles", "Ninja");
    if (generator == "Ninja" && !evaluator::find_program("ninja", evaluator::current_environment())) {
        WARN("skipped: ninja is not installed");
        return;
    }
    const Project project;
    project.write("main.f90", support::read_file(source_folder() / "tests/cli/diagnose/programs/two_faults.f90", 9999));
    project.write("CMakeLists.txt",
                  "cmake_minimum_required(VERSION 3.16)\nproject(p Fortran)\nadd_executable(app main.f90)\n");
    // An earlier `cmake .` must not lead back to the user's folder.
    project.write("CMakeCache.txt", "CMAKE_CACHEFILE_DIR:INTERNAL=APP\nCMAKE_HOME_DIRECTORY:INTERNAL=APP\n");
    project.write_problem(R"({"shell": "cd {problem_dir} && cmake -G ')" + generator + R"(' . && cmake --build ."})",
                          "echo cost 1");
    const Json diagnosis = project.run_diagnose();
    CHECK(at(diagnosis, "root") == ".");
    CHECK_THAT(at(diagnosis, "notes"), !has("left alone"));
    CHECK(diagnosis.find("sources")->as<Json::Array>()->size() == 1);
    CHECK_THAT(at(findings_of(diagnosis, "access_order").at(0), "remedies.0.patch"), has("+++ b/main.f90"));
}
