// What `flags` searches beside the flags of one compiler.
#include "support/formats/json.hpp"
#include "support/text.hpp"
#include "tests/cli/inputs/shell.hpp"
#include "tests/harness/catch.hpp"

using namespace lamarck;
using namespace lamarck::testing;

namespace {

/// Its cost halves with Clang, and again if the build has found a profile. It prints its compiler, as benchmarks do.
void write_expert_tree(const Scratch& scratch)
{
    scratch.write("app/main.c", R"(#include <stdio.h>
        int main(void) {
            int cost = 8 / (1 + PROFILE);
        #ifdef __clang__
            cost /= 2;
        #endif
            printf("by %s\nsum 42\ncost %d\n", __VERSION__, cost);
        })");
    scratch.write("app/Makefile",
                  "CC = gcc\napp: main.o\n\t$(CC) $(CFLAGS) main.o -o $@\nmain.o: main.c\n"
                  "\t$(CC) $(CFLAGS) -DPROFILE=$(if $(wildcard main.gcda training.profdata),1,0) -c main.c\n");
}

std::string flags_in(const Scratch& scratch, const std::string& arguments)
{
    return shell(scratch,
                 "export XDG_STATE_HOME=$PWD/state; cd app; lamarck flags --seed 1 --time-regex 'cost (\\d+)' " +
                     arguments);
}

bool has_clang_with_profiles(const Scratch& scratch)
{
    return shell(scratch, "echo 'int main(){}' > t.c; clang -fprofile-generate t.c 2>&1 && command -v llvm-profdata "
                          ">/dev/null && echo yes || true") == "yes";
}

} // namespace

TEST_CASE("other compilers and profiles are tried first, and the recipe gives what was measured")
{
    const Scratch scratch;
    if (!has_clang_with_profiles(scratch)) {
        WARN("skipped: it needs Clang with its profile runtime and llvm-profdata");
        return;
    }
    write_expert_tree(scratch);
    const std::string build = GENERATE("make CFLAGS={flags}", "make CC=gcc CFLAGS={flags}");
    const support::Json answer =
        support::parse_json(flags_in(scratch, "--build '" + build + "' --run ./app --budget 12 --json"), "flags");
    CHECK(at(answer, "config.compiler") == "clang");
    CHECK(at(answer, "config.pgo") == "on");
    CHECK(at(answer, "metrics.time") == "2.0");
    CHECK(at(answer, "statuses").find("wrong_output") == std::string::npos);
    CHECK(at(answer, "confirmation.contributions.0.speedup") == "2.0");
    CHECK(at(answer, "confirmation.contributions.1.speedup") == "2.0");
    const std::string recipe = *answer.find("recipe")->find("build")->as<std::string>();
    CHECK(shell(scratch, "cd app; (" + recipe + ") >&2; ./app | tail -1") == "cost 2");
}

TEST_CASE("a level that the build overrides is not searched, and a link without flags gets no profile")
{
    const Scratch scratch;
    write_expert_tree(scratch);
    const std::string said =
        flags_in(scratch, "--build 'cc {flags} -O3 -DPROFILE=0 -c main.c && cc main.o -o app' --run ./app "
                          "--compiler cc --dry-run --write-problem ../p.json 2>&1");
    CHECK_THAT(said, has("puts -O3 behind {flags}") && has("the linker does not get {flags}"));
    CHECK_THAT(scratch.read("p.json"), !has("\"level\"") && !has("pgo"));
}

TEST_CASE("several inputs are timed together, and the files of each are compared")
{
    const Scratch scratch;
    scratch.write("app/m.c", R"(#include <stdio.h>
        int main(int n, char** v) {
            fprintf(fopen("result", "w"), "mass %d\n", v[1][0] == 'a' && FAST ? 0 : 5);
            printf("cost %d\n", FAST ? 1 : v[1][0] == 'a' ? 2 : 4);
        })");
    scratch.write("app/build.sh", "case $1 in -O2) f=0;; *) f=1;; esac; cc -DFAST=$f $1 m.c -o app");
    const support::Json answer = support::parse_json(
        flags_in(scratch,
                 "--build 'sh build.sh \"{flags}\"' --compiler cc --run ./app --args a --args b --budget 2 --json"),
        "flags");
    CHECK(at(answer, "metrics.time") == "6.0");
    CHECK(at(answer, "statuses") == R"({"ok":1,"wrong_output":1})");
}
