#include "evaluator/placement/topology.hpp"
#include "evaluator/process/environment.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/variable.hpp"
#include "tools/project/words.hpp"

#include <cstdlib>

using namespace lamarck;
using namespace lamarck::testing;
namespace fs = std::filesystem;

namespace {

const char* const k_main = "int f(int);\nint main(int n, char** v) { return f(n) != 2 || !v; }\n";
const char* const k_library = "int f(int n) { return 2 * n; }\n";
const char* const k_parallel = "int main(void) {\n#pragma omp parallel\n{ volatile int x = 0; (void)x; }\n}\n";

ProgramResult flags(const Scratch& scratch, Words arguments)
{
    const Variable state("XDG_STATE_HOME", scratch / "state");
    arguments.insert(arguments.begin(), "flags");
    return Program(scratch, std::move(arguments)).wait();
}

support::Json dry_run(const Scratch& scratch, Words arguments)
{
    arguments.insert(arguments.end(), {"--dry-run", "--json", "--write-problem", "p.json"});
    const ProgramResult ended = flags(scratch, std::move(arguments));
    INFO(ended.err);
    REQUIRE(ended.status == 0);
    return ended.json();
}

std::map<fs::path, fs::file_time_type> snapshot(const fs::path& folder)
{
    std::map<fs::path, fs::file_time_type> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        files[entry.path()] = entry.last_write_time();
    }
    return files;
}

bool shell(const Scratch& scratch, const std::string& line)
{
    return std::system(("cd " + support::shell_quote(scratch.path().native()) + " && " + line).c_str()) == 0;
}

std::string path_with(const fs::path& folder)
{
    return folder.native() + ":" + evaluator::get_variable(evaluator::current_environment(), "PATH").value_or("");
}

} // namespace

TEST_CASE("{flags} is one argument within a word, and several where it stands alone")
{
    using tools::project::build_template;
    CHECK(build_template("make CFLAGS={flags}") == "make CFLAGS={flags}");
    CHECK(build_template("cc {flags} ${X}.c") == "cc {flags*} ${{X}}.c");
    CHECK(build_template("make 'C=-g {flags} -p'") == "make 'C=-g {flags} -p'");
    CHECK(tools::project::plain_words(R"(a 'b c' "d\"" '')") == Words{"a", "b c", "d\"", ""});
    CHECK(tools::project::plain_words("\n a\\ \n") == Words{"a "});
    CHECK(!tools::project::plain_words("./app < input"));
}

TEST_CASE("a built tree is tuned in copies, without its old objects, and stays as it was")
{
    const Scratch scratch;
    scratch.write("my tree/main.c", k_main);
    scratch.write("my tree/f.c", k_library);
    scratch.write("my tree/Makefile", "app: obj/main.o libf.so\n\t@$(CC) $(CFLAGS) obj/main.o -L. -lf -o $@\n"
                                      "obj/main.o: main.c\n\t@$(CC) $(CFLAGS) -c $< -o $@\n"
                                      "libf.so: f.c\n\t@$(CC) $(CFLAGS) -shared -fPIC $< -o $@\n");
    REQUIRE(shell(scratch, "cd 'my tree' && mkdir obj && make"));
    const auto before = snapshot(scratch / "my tree");
    const ProgramResult ended =
        flags(scratch, {"--tree", "my tree", "--build", "make CFLAGS={flags}", "--run", "./app", "--budget", "3",
                        "--db", "lamarck.db", "--write-problem", "p.json", "--json"});
    INFO(ended.err);
    REQUIRE(ended.status == 0);
    CHECK(snapshot(scratch / "my tree") == before);
    CHECK_THAT(scratch.read("p.json"), has(R"("produces": ["app", "libf.so"])") && has("./obj/main.o"));
    CHECK_THAT(succeed(scratch, "best").out, has(at(ended.json(), "recipe.build")) && has("./app"));
    CHECK(shell(scratch, "cd 'my tree' && rm app && " + at(ended.json(), "recipe.build")));
}

TEST_CASE("the problem is named after the program that is run")
{
    const Scratch scratch;
    scratch.write("src/a.c", "int main(void) { return 0; }\n");
    for (const char* line : {"out/app", "./out/app 1", "A=b/c ./out/app"}) {
        dry_run(scratch, {"--tree", "src", "--build", "mkdir out && cc {flags} a.c -o out/app", "--run", line});
        CHECK_THAT(scratch.read("p.json"), has(R"("name": "app")"));
    }
}

TEST_CASE("--proxy-args makes the run's arguments an option with cheaper values")
{
    const Scratch scratch;
    scratch.write("a.c", "int main(void) { return 0; }\n");
    dry_run(scratch, {"a.c", "--args", "-n 1000", "--proxy-args", "-n 10", "--proxy-args", "-n 100"});
    const support::Json problem = support::parse_json(scratch.read("p.json"), "p.json");
    CHECK(at(problem, "proxy") == R"({"_arguments":["-n 10","-n 100"]})");
    CHECK_THAT(succeed(scratch, "check p.json").out, has("./a -n 1000\n"));
    CHECK_THAT(flags(scratch, {"a.c", "--proxy-args", "10", "--dry-run"}).err, has("give one --args"));
}

TEST_CASE("a build that the flags do not reach is refused")
{
    const Scratch scratch;
    scratch.write("tree/app.c", k_parallel);
    scratch.write("tree/Makefile", "app other: app.c\n\tcc $(OPT) app.c -o $@\n");
    REQUIRE(shell(scratch, "make -s -C tree"));
    const auto refusal = [&](const char* build) {
        const ProgramResult ended = flags(scratch, {"--tree", "tree", "--build", build, "--run", "./app"});
        CHECK(ended.status == 2);
        return ended.err;
    };
    CHECK_THAT(refusal("make CFLAGS={flags}"), has("no effect on app"));
    CHECK_THAT(refusal("make other OPT={flags}"), has("makes only other"));
    CHECK_THAT(refusal("make"), has("does not mention {flags}"));
    CHECK_THAT(refusal("make nothing OPT={flags}"), has("--build fails") && has("nothing"));
}

TEST_CASE("sources bring their data, and results keep their bits unless asked")
{
    const Scratch scratch;
    scratch.write("a.c", "#include <f.h>\n" + std::string(k_main));
    scratch.write("my inc/f.h", k_library);
    scratch.write("in.txt", "1");
    const Words words{"a.c", "--fixed-flags", "-I'my inc'", "--args", "in.txt"};
    const support::Json json = dry_run(scratch, words);
    CHECK_THAT(at(json, "stages.0.command"), has("./in.txt"));
    CHECK_THAT(scratch.read("p.json"), has("/my inc") && !has("inputs"));
    CHECK_THAT(at(json, "parameters"), !has("math") && !has("cores"));
    CHECK_THAT(scratch.read("p.json"), has("native"));
    CHECK(at(json, "options.flags") == "-O2");
    CHECK(at(json, "unused") == "[]");
    dry_run(scratch, {"a.c", "--fixed-flags", "-I'my inc' -fno-unroll-loops", "--fast-math"});
    CHECK_THAT(scratch.read("p.json"), has("-ffast-math") && !has("-funroll-loops"));
}

TEST_CASE("flags that draw a warning or leave no program are dropped")
{
    const Scratch scratch;
    scratch.write("a.c", "int main(void) { return 0; }\n");
    scratch.script("icx", R"sh(case "$*" in
        --version) echo 'Intel(R) oneAPI DPC++/C++ Compiler 2025.1.0'; exit;;
        *-ipo*) exit;;
        *-xHost*) echo 'warning: that is ignored' >&2;;
        *-unroll=8*) echo 'unknown option -unroll=8' >&2; exit 1;;
        esac; touch probe a)sh");
    dry_run(scratch, {"a.c", "--compiler", "./icx"});
    CHECK_THAT(scratch.read("p.json"),
               has("-unroll=4") && has("-march=native -no-fma") && !has("-unroll=8") && !has("-xHost") && !has("-ipo"));
}

TEST_CASE("the threads' choices are those that differ on the machine")
{
    const Scratch scratch;
    scratch.write("a.c", k_parallel);
    const Variable machine("HWLOC_SYNTHETIC", "package:1 core:57 pu:4");
    CHECK_THAT(at(dry_run(scratch, {"a.c"}), "stages.1.command"), !has("OMP_NUM_THREADS="));
    CHECK_THAT(scratch.read("p.json"),
               has("[57, 43, 29, 15, 1]") && has("[4, 3, 2, 1]") && has(R"(["none", "balanced", "scatter"])"));
}

TEST_CASE("libgomp and libomp put threads where they are told, whatever is inherited")
{
    const Scratch scratch;
    scratch.write("where.c", R"(#define _GNU_SOURCE
        #include <omp.h>
        #include <sched.h>
        #include <stdio.h>
        int main(void) {
        #pragma omp parallel for ordered schedule(static, 1)
            for (int i = 0; i < omp_get_max_threads(); i++) {
                cpu_set_t set;
                sched_getaffinity(0, sizeof set, &set);
        #pragma omp ordered
                printf("%d:%d ", sched_getcpu(), CPU_COUNT(&set));
            }
        })");
    const std::string compiler = GENERATE("gcc", "clang");
    if (!shell(scratch, compiler + " -fopenmp where.c -o where")) {
        WARN("skipped, since there is no OpenMP for " + compiler);
        return;
    }
    const std::vector<evaluator::Core> cores = evaluator::usable_topology().cores();
    const std::string last = std::to_string(cores.back().front());
    scratch.write("p.json", R"({"parameters": {"n": ["all", 1]}, "stages": [
        {"shell": "{problem_dir}/where > {problem_dir}/seen",
         "placement": {"cores": "{n}", "threads_per_core": 1, "policy": "compact"}}]})");
    const Variable affinity("KMP_AFFINITY", "explicit,proclist=[" + last + "]");
    const Variable subset("KMP_HW_SUBSET", "1c");
    const Variable list("GOMP_CPU_AFFINITY", last);
    const Variable limit("OMP_THREAD_LIMIT", "1");
    const Variable binding("OMP_PROC_BIND", "false");
    std::string expected;
    for (const evaluator::Core& core : cores) {
        expected += std::to_string(core.front()) + ":1 ";
    }
    CHECK_THAT(succeed(scratch, "check p.json --try --config n=all").out, has("-u KMP_AFFINITY"));
    CHECK(scratch.read("seen") == expected);
    REQUIRE(shell(scratch, "taskset -c " + last + " '" LAMARCK_PROGRAM "' check p.json --try --config n=all > log"));
    CHECK(scratch.read("seen") == last + ":1 ");
}

TEST_CASE("the Xeon Phi problem builds, copies and runs through its launcher")
{
    const Scratch scratch;
    scratch.script("bin/icc", R"sh(printf '#!/bin/sh\necho %s > seen; env >> seen\n' "$*" > lamarck-app
                                   chmod +x lamarck-app)sh");
    scratch.script("bin/scp", R"(cp "$2" "${3#mic0:}")");
    scratch.script("bin/ssh", R"(test "$1" = mic0 && shift && exec env -i /bin/sh -c "$*")");
    scratch.write("the card/seen", "");
    const support::Json problem =
        support::Json::object({{"extends", (source_folder() / "examples/xeon-phi/problem.json").native()},
                               {"fixed", support::Json::object({{"card_folder", (scratch / "the card").native()}})}});
    scratch.write("p.json", problem.dump());
    const Variable path("PATH", path_with(scratch / "bin"));
    CHECK(at(succeed(scratch, "check p.json --try --json").json(), "size") == "2880");
    CHECK_THAT(scratch.read("the card/seen"), has("-O2 -opt-prefetch=2 -opt-streaming-stores never -unroll ") &&
                                                  has("KMP_PLACE_THREADS=57c,4t") && !has("LD_PRELOAD"));
    succeed(scratch, "check p.json --try --config streaming_stores=always --config cache_evict=3 --config "
                     "huge_pages=true --config cores=19 --config affinity=balanced --config unroll=false");
    CHECK_THAT(scratch.read("the card/seen"), has("-opt-streaming-cache-evict=3 -unroll=0") &&
                                                  has("KMP_AFFINITY=balanced") && has("OMP_NUM_THREADS=76") &&
                                                  has("HUGETLB_MORECORE=yes"));
}

TEST_CASE("a fast build that prints something else never wins")
{
    const Scratch scratch;
    scratch.write("a.c", R"(#include <stdio.h>
        #include <time.h>
        int main(void) {
        #ifdef __NO_INLINE__
            printf("sum 1, time %ld ms\n", (long)clock());
        #else
            printf("sum 2, time %ld ms\n", (long)clock());
        #endif
        })");
    const ProgramResult ended =
        flags(scratch, {"a.c", "--baseline-flags", "-O0", "--budget", "8", "--seed", "1", "--json"});
    INFO(ended.err);
    REQUIRE(ended.status == 0);
    CHECK(at(ended.json(), "config.level") == "-O0");
    CHECK_THAT(at(ended.json(), "statuses"), has("wrong_output"));
}
