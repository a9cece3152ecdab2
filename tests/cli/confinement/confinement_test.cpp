// `flags` and `diagnose` leave the user's tree alone: with a mount namespace, with Landlock, and with neither.
#include "evaluator/process/confinement.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/cli/diagnose/fixtures.hpp"
#include "tests/harness/catch.hpp"

#include <cstdlib>

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace lamarck;
using namespace lamarck::testing;
using support::shell_quote;
namespace fs = std::filesystem;

namespace {

enum class Kernel { full, landlock_only, bare };
enum class User { same, ordinary };

/// It overwrites the files that its arguments name, and fails unless those that exist hold a 7.
const char* const k_updater = R"(#include <stdio.h>
    int main(int n, char** v) {
        for (int i = 1; i < n; i++) {
            int cost = 0;
            FILE* f = fopen(v[i], "r");
            if (f && (fscanf(f, "%d", &cost) != 1 || cost != 7)) return 3;
            if (!(f = fopen(v[i], "w")) || fputs("changed", f) < 0 || fclose(f)) return 4;
        }
        puts("cost 7");
    })";
const char* const k_caller = "#include <stdio.h>\nint f(void);\nint main(void) { printf(\"cost %d\\n\", f()); }\n";
const char* const k_search = " --budget 2 --seed 1 --json --time-regex 'cost (\\d+)'";

/// A tree in app/, which is also the home folder.
class Home {
public:
    explicit Home(Kernel kernel, User user = User::same)
        : m_kernel(kernel), m_is_demoted(user == User::ordinary && ::geteuid() == 0)
    {
        fs::create_directory(m_scratch / "app");
        path_with_forbidden_perf(m_tools);
        if (kernel != Kernel::full) {
            REQUIRE(shell(fmt::format("cc {} -o {}",
                                      shell_quote((source_folder() / "tests/cli/confinement/deny.c").native()),
                                      shell_quote((m_tools / "deny").native()))) == 0);
        }
    }

    /// APP stands for the tree's path.
    std::string filled(const std::string& text) const
    {
        return support::replace_all(text, "APP", (m_scratch / "app").native());
    }
    void write(const std::string& name, const std::string& text) const { m_scratch.write("app/" + name, filled(text)); }

    int shell(const std::string& line) const
    {
        const int status = std::system(filled("cd 'APP' && " + line).c_str());
        return WEXITSTATUS(status);
    }

    /// Runs lamarck, after which all files of the user's must be as before.
    ProgramResult lamarck(const std::string& arguments, std::string prefix = "") const
    {
        const std::string tools = shell_quote(m_tools.path().native());
        prefix += m_kernel == Kernel::full ? "" : m_kernel == Kernel::bare ? " deny nl" : " deny n";
        if (m_is_demoted) {
            REQUIRE(shell("chown -R 65534:65534 .. " + tools) == 0);
            prefix += " setpriv --reuid 65534 --regid 65534 --clear-groups";
        }
        const auto before = users_files();
        // By its descriptor, the program also runs from a folder that the user cannot enter.
        const int status =
            shell(fmt::format("HOME='APP' XDG_STATE_HOME= PATH={0}:$PATH {1} /proc/self/fd/9 {2} 9<'" LAMARCK_PROGRAM
                              "' >{0}/out 2>{0}/err",
                              tools, prefix, arguments));
        CHECK(users_files() == before);
        return {status, m_tools.read("out"), m_tools.read("err")};
    }

    support::Json answer(const std::string& arguments) const
    {
        const ProgramResult ended = lamarck(arguments);
        INFO(ended.err);
        REQUIRE(ended.status == 0);
        return ended.json();
    }

    std::string cost(const std::string& arguments) const { return at(answer(arguments + k_search), "metrics.time"); }

private:
    std::map<fs::path, std::string> users_files() const
    {
        auto files = contents_below(m_scratch.path());
        std::erase_if(files, [&](const auto& file) {
            return support::contains(file.first.lexically_relative(m_scratch.path()).native(), "lamarck");
        });
        return files;
    }

    Scratch m_scratch;
    Scratch m_tools;
    Kernel m_kernel;
    bool m_is_demoted;
};

bool offers(Kernel kernel)
{
    constexpr long k_landlock_create_ruleset = 444;
    const bool is_there = kernel == Kernel::full
                              ? evaluator::available_confinement() == evaluator::Confinement::Method::mount_namespace
                              : ::syscall(k_landlock_create_ruleset, nullptr, 0, 1) > 0;
    if (!is_there) {
        WARN("skipped: this kernel lacks the method");
    }
    return is_there;
}

/// The tree has been built when the library's cost was 99. Now it is 7.
void write_old_library(const Home& home, const std::string& makefile)
{
    home.write("main.c", k_caller);
    home.write("f.c", "int f(void) { return 99; }\n");
    home.write("Makefile", makefile);
    REQUIRE(home.shell("make -s") == 0);
    home.write("f.c", "int f(void) { return 7; }\n");
}

} // namespace

TEST_CASE("a confined path leads to the copy, unless the original is shown", "[confinement]")
{
    const Scratch scratch;
    for (const char* name : {"tree/data/a", "tree/data/b", "tree/sub/c.h5", "copy/data/b"}) {
        scratch.write(name, "");
    }
    const std::string tree = scratch / "tree";
    const std::string copy = scratch / "copy";
    evaluator::Confinement confinement{evaluator::Confinement::Method::mount_namespace,
                                       tree,
                                       copy,
                                       {"data", "*.h5"},
                                       {},
                                       {tree + "/work"},
                                       {{"/in.dat", copy + "/in"}}};
    for (const char* rest : {"", "/main.c", "/data/b", "/data/new"}) {
        CHECK(confinement.actual_path(tree + rest) == copy + rest);
    }
    for (const char* rest : {"/data/a", "/sub/c.h5", "/work/x", "2/main.c"}) {
        CHECK(confinement.actual_path(tree + rest) == tree + rest);
    }
    CHECK(confinement.actual_path("/in.dat") == copy + "/in");
    confinement.method = evaluator::Confinement::Method::landlock;
    CHECK(confinement.actual_path(tree + "/main.c") == tree + "/main.c");
}

TEST_CASE("a tree that names its own path is tuned in the copy", "[confinement]")
{
    if (!offers(Kernel::full)) {
        return;
    }
    const Home home(Kernel::full, GENERATE(User::same, User::ordinary));
    write_old_library(home, "APP/app: main.c APP/libf.so\n\tcc $(CFLAGS) $^ -Wl,-rpath,APP -o $@\n"
                            "APP/libf.so: f.c\n\tcc $(CFLAGS) -shared -fPIC APP/f.c -o $@\n");
    CHECK(home.cost(
              "flags --build 'make -C ~ CFLAGS={flags}' --run 'APP/app | tee ~/main.c' --write-problem lamarck.json") ==
          "7.0");
    CHECK(at(home.answer("tune lamarck.json --budget 2 --json"), "metrics.time") == "7.0");
}

TEST_CASE("excluded files are read by their absolute paths, and stay out of the copy", "[confinement]")
{
    const auto [kernel, user] =
        GENERATE(table<Kernel, User>({{Kernel::full, User::ordinary}, {Kernel::landlock_only, User::ordinary}}));
    if (!offers(kernel)) {
        return;
    }
    const Home home(kernel, user);
    home.write("main.c", "#include \"APP/vendor/f.h\"\n" + std::string(k_caller));
    home.write("vendor/f.h", "int f(void) { return 1; }\n");
    home.write("broken.c", "no C\n");
    home.write("data/cost.txt", "cost 7\n");
    home.write("data/old.log", "old\n");
    REQUIRE(home.shell("cd data && seq " + std::string(GENERATE("1", "300")) + " | xargs touch") == 0);
    const std::string program = kernel == Kernel::full ? "APP/app" : "app";
    CHECK(home.cost("flags --build 'cc {flags} *.c -o " + program +
                    "' --exclude vendor --exclude broken.c --exclude 'data/*' "
                    "--run './app >data/old.log && ! (: >APP/data/cost.txt) && cat APP/data/cost.txt'") == "7.0");
}

TEST_CASE("a program that works in place gets copies of what its arguments name", "[confinement]")
{
    const Kernel kernel = GENERATE(Kernel::full, Kernel::landlock_only);
    if (!offers(kernel)) {
        return;
    }
    const Home home(kernel, User::ordinary);
    home.write("m.c", k_updater);
    for (const char* name : {"a.dat", "sub/b.dat", "../c.dat", "../d.dat", "../e.dat"}) {
        home.write(name, "7");
    }
    REQUIRE(home.shell("ln -s ../d.dat link") == 0);
    const std::string outside = kernel == Kernel::full ? " ../c.dat APP/../e.dat" : "";
    const std::string arguments =
        "flags m.c --dry-run --write-problem lamarck.json --json --args 'a.dat APP/sub/b.dat APP/link APP/sub/new";
    home.answer(arguments + outside + "'");
    CHECK(home.lamarck("check lamarck.json --try").status == 0);
}

TEST_CASE("a folder outside the tree that an argument names is copied, or else protected", "[confinement]")
{
    if (!offers(Kernel::full)) {
        return;
    }
    const bool is_large = GENERATE(false, true);
    const Home home(Kernel::full, User::ordinary);
    home.write("m.c", k_updater);
    home.write("../data/a.dat", "7");
    REQUIRE(home.shell(is_large ? "cd ../data && seq 1100 | xargs touch" : "true") == 0);
    home.answer(
        R"(flags m.c --dry-run --write-problem lamarck.json --json --run 'sh -c "./m \$0/a.dat"' --args ../data)");
    CHECK(home.lamarck("check lamarck.json --try").status == (is_large ? 1 : 0));
    CHECK(home.shell("test $(cat ../data/a.dat) = 7") == 0);
}

TEST_CASE("no link is a way to change the user's files", "[confinement]")
{
    const Kernel kernel = GENERATE(Kernel::full, Kernel::landlock_only);
    if (!offers(kernel)) {
        return;
    }
    const Home home(kernel);
    home.write("m.c", k_updater);
    home.write("own.dat", "7");
    home.write("../elsewhere/a.dat", "7");
    REQUIRE(home.shell("ln -s ../elsewhere data && ln -s .. up && ln -s app ../alias") == 0);
    const std::string run =
        " --run 'for f in APP/data/a.dat APP/up/app/own.dat APP/../alias/own.dat; do ./m $f >&2; done; ./m'";
    CHECK(home.cost("flags m.c" + run) == "7.0");
    CHECK(home.cost("flags --build 'cc {flags} m.c -o m'" + run) == "7.0");
}

TEST_CASE("a hard link outside the tree is no way to change its files", "[confinement]")
{
    const Kernel kernel = GENERATE(Kernel::full, Kernel::landlock_only);
    if (!offers(kernel)) {
        return;
    }
    const Home home(kernel);
    home.write("m.c", k_updater);
    home.write("data/own.dat", "7");
    REQUIRE(home.shell("(cd data && seq " + std::string(GENERATE("1", "150")) +
                       " | xargs touch) && mkdir ../old && cp -al data ../old/ && ln m.c data/m.txt") == 0);
    CHECK(home.cost("flags m.c --run './m APP/../old/data/own.dat >&2; ./m'") == "7.0");
}

TEST_CASE("a second mount of the tree is no way to change it", "[confinement]")
{
    const Kernel kernel = GENERATE(Kernel::full, Kernel::landlock_only);
    if (!offers(Kernel::full) || !offers(kernel)) {
        return;
    }
    const Home home(kernel);
    home.write("m.c", k_updater);
    home.write("sub/own.dat", "7");
    home.write("../second/all/.keep", "");
    home.write("../second/part/.keep", "");
    const ProgramResult ended = home.lamarck(
        "flags m.c --run 'for f in all/sub part; do ./m APP/../second/$f/own.dat; [ $? = 4 ] || exit 1; done' --budget "
        "1",
        "unshare -rm sh -c 'mount --bind . ../second/all && mount --bind sub ../second/part && exec \"$@\"' sh");
    INFO(ended.err);
    CHECK(ended.status == 0);
}

TEST_CASE("under Landlock, an absolute path leads to no old library, and writing there fails", "[confinement]")
{
    if (!offers(Kernel::landlock_only)) {
        return;
    }
    const Home home(Kernel::landlock_only, GENERATE(User::same, User::ordinary));
    write_old_library(
        home, "app: main.c libf.so\n\tcc $(CFLAGS) APP/main.c -L. -lf -Wl,--disable-new-dtags,-rpath,APP -o $@\n"
              "libf.so: f.c\n\tcc $(CFLAGS) -shared -fPIC $< -o $@\n");
    CHECK(home.cost("flags --build 'make CFLAGS={flags}' --run ./app") == "7.0");
    for (const char* commands : {"'make CFLAGS={flags}' --run APP/app", "'make -BC ~ CFLAGS={flags}' --run ./app"}) {
        const ProgramResult ended = home.lamarck(std::string("flags --build ") + commands);
        CHECK(ended.status == 2);
        CHECK_THAT(ended.err, has("Permission denied") && has("Use relative paths"));
    }
}

TEST_CASE("without the kernel's help, a tree that could be written is refused", "[confinement]")
{
    const Home home(Kernel::bare, User::ordinary);
    home.write("m.c", k_updater);
    home.write("p.json", R"({"parameters": {"n": [1]}, "stages": [{"shell": "touch APP/m.c APP/new"}]})");
    const std::string places = " --db ../lamarck.db --work-dir ../lamarck-work";
    for (const char* command : {"flags m.c", "flags --build 'cc {flags} m.c' --run ./a.out", "diagnose p.json"}) {
        const ProgramResult ended = home.lamarck(command + places);
        CHECK(ended.status == 2);
        CHECK_THAT(ended.err, has("neither a mount namespace nor Landlock") && has("--unconfined"));
    }
    CHECK(home.cost("flags m.c --unconfined" + places) == "7.0");
    REQUIRE(home.shell("chmod -R a-w .") == 0);
    CHECK(home.cost("flags m.c --write-problem ../lamarck.json" + places) == "7.0");
    REQUIRE(home.shell("chmod -R u+w .") == 0);
    CHECK_THAT(home.lamarck("tune ../lamarck.json" + places).err, has(R"(remove "confine")"));
}

TEST_CASE("a diagnosis works in the copy, however the problem reaches its folder", "[confinement]")
{
    if (!offers(Kernel::full)) {
        return;
    }
    const Home home(Kernel::full, GENERATE(User::same, User::ordinary));
    home.write("main.c", "#include \"APP/vendor/f.h\"\n" + std::string(k_caller));
    home.write("vendor/f.h", "#ifndef COST\n#define COST 100\n#endif\nint f(void) { return COST; }\n");
    home.write("app", "my release build");
    home.write("cost", "cost 1");
    home.write("frozen.dat", "");
    REQUIRE(home.shell("truncate -s 17M frozen.dat && chmod a-w frozen.dat") == 0);
    home.write("rules.json", R"({"rules": {"mine": {"scope": "program", "when": "cpus > 0",
        "remedies": [{"name": "cheap", "flags": "-DCOST=50"}]}}})");
    home.write("p.json", R"json({"parameters": {"n": [1]}, "stages": [
        {"shell": "cd ~ && cc main.c -o app && mv app new", "produces": "APP/new"},
        {"shell": "cksum APP/frozen.dat && ! (: >APP/frozen.dat) && ~/new >~/cost",
         "metrics": {"time": {"regex": "cost (\\d+)", "file": "APP/cost"}}}],
        "baseline": {"n": 1}, "output": "exact"})json");
    CHECK(at(home.answer("diagnose p.json --rules rules.json --exclude vendor --budget 2 --json"), "settings.flags") ==
          R"({"gcc":"-DCOST=50"})");
}

TEST_CASE("the written problem copies what the tree holds when it runs", "[confinement]")
{
    const Home home(Kernel::full);
    home.write("main.c", k_caller);
    home.write("f.c", "__attribute__((weak)) int f(void) { return 1; }\n");
    const std::string write = "flags --build 'cc {flags} *.c -o app' --run ./app --time-regex 'cost (\\d+)' --exclude "
                              "'*.log' --dry-run --json --write-problem ../lamarck";
    home.answer(write + "1.json");
    home.write("new.c", "int f(void) { return 7; }\n");
    home.write("tune.log", "");
    home.write("result.json", "");
    home.answer(write + "2.json");
    CHECK(home.shell("cmp ../lamarck1.json ../lamarck2.json") == 0);
    CHECK(at(home.answer("tune ../lamarck1.json --budget 2 --json"), "metrics.time") == "7.0");
}
