#include "tests/cli/inputs/shell.hpp"
#include "tests/harness/catch.hpp"

using namespace lamarck;
using namespace lamarck::testing;

namespace {

/// Runs its arguments as a container does that forbids ptrace.
constexpr const char* k_forbidding = R"(#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
int main(int count, char** words) {
    struct sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ptrace, 0, 1),
                                  BPF_STMT(BPF_RET | BPF_K, ANSWER), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    struct sock_fprog filter = {4, rules};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) || execv(words[1], words + 1);
})";

/// The start of a script in which `lamarck` cannot trace. LeakSanitizer could not either.
std::string without_ptrace(const Scratch& scratch, const std::string& answer = "SECCOMP_RET_ERRNO|1")
{
    scratch.write("forbid.c", k_forbidding);
    shell(scratch, "cc '-DANSWER=" + answer + "' forbid.c -o forbid");
    return R"(export ASAN_OPTIONS=detect_leaks=0; lamarck() { ./forbid "$PROGRAM" "$@"; }; )";
}

const std::string k_build = R"(echo >> ../../../builds; echo t=$(($(cat {problem_dir}/k) * {n})) > app)";

} // namespace

TEST_CASE("nothing of a stage that cannot be observed is reused by the next search")
{
    const Scratch scratch;
    std::string start;
    std::string stage = R"("shell": ")" + k_build + "\"";
    std::string reason;
    SECTION("ptrace is forbidden")
    {
        start = without_ptrace(scratch, GENERATE("SECCOMP_RET_ERRNO|1", "SECCOMP_RET_KILL_PROCESS"));
        reason = "this machine forbids ptrace";
    }
    SECTION("it has a launcher")
    {
        stage += R"(, "launcher": {"exec": ["env"]})";
        reason = "it has a launcher";
    }
    SECTION("it traces a program itself")
    {
        scratch.write("debug.c",
                      "#include <sys/ptrace.h>\nint main(void) { return ptrace(PTRACE_TRACEME, 0, 0, 0) != 0; }");
        shell(scratch, "cc debug.c -o debug");
        stage = R"("shell": "set -e; mkdir once; {problem_dir}/debug; )" + k_build + "\"";
        reason = "it uses ptrace itself";
    }
    write_timed_problem(scratch, "{" + stage + R"(, "produces": "app"})", R"("run": ["cat", "app"])",
                        R"("baseline": {"n": 3})");
    CHECK_THAT(shell(scratch, start + "echo 1 > k; lamarck tune p.json 2>&1"), has(reason));
    CHECK(times(scratch) == "1 2 3");
    // Once for the search, and once more for the confirmation, whose first is built twice.
    CHECK(lines_of(scratch, "builds").size() == 7);
    const support::Json best = support::parse_json(shell(scratch, start + "lamarck best --json"), "best");
    CHECK(at(best, "current") == "null");
    CHECK_THAT(at(best, "unobserved"), has(reason));

    shell(scratch, start + "lamarck tune p.json");
    CHECK(lines_of(scratch, "builds").size() == 14);
    shell(scratch, start + "echo 7 > k; lamarck tune p.json");
    CHECK(times(scratch) == "7 14 21");
}

TEST_CASE("a program with LeakSanitizer, which cannot be traced, is measured all the same")
{
    const Scratch scratch;
    scratch.write("m.c",
                  R"(int printf(const char*, ...); int main(int count, char** words) { printf("t=%s", words[1]); })");
    write_timed_problem(scratch, "", R"("run": ["{problem_dir}/app", "{n}"])");
    CHECK_THAT(shell(scratch, "cc -fsanitize=leak m.c -o app; lamarck tune p.json 2>&1"), has("it uses ptrace itself"));
    CHECK(times(scratch) == "1 2 3");
}

TEST_CASE("what a daemon does for a stage is not taken to be known")
{
    const Scratch scratch;
    scratch.write("daemon.py", R"(import socket
server = socket.socket(socket.AF_UNIX)
server.bind("socket")
server.listen()
open("ready", "w").close()
for _ in range(6):
    server.accept()[0].sendall(open("k", "rb").read())
)");
    scratch.write("ask.py", R"(import socket, sys
client = socket.socket(socket.AF_UNIX)
client.connect(sys.argv[1])
print(f"t={int(client.recv(9)) * int(sys.argv[2])}")
)");
    write_timed_problem(
        scratch, R"({"shell": "python3 {problem_dir}/ask.py {problem_dir}/socket {n} > app", "produces": "app"})",
        R"("run": ["cat", "app"])");
    const std::string said = shell(scratch, "timeout 120 python3 daemon.py & until test -e ready; do sleep 0.01; done\n"
                                            "for k in 1 7; do echo $k > k; lamarck tune p.json 2>&1; done");
    CHECK_THAT(said, has("it connects to the socket"));
    CHECK(times(scratch) == "7 14 21");
}

TEST_CASE("an edit that goes unnoticed is not confirmed as a gain")
{
    const Scratch scratch;
    // The edit comes after the search's first build, or after the confirmation's.
    const std::string edit =
        "test $(wc -l < ../../../builds) != " + std::string(GENERATE("1", "4")) + " || echo 1 > {problem_dir}/.k";
    write_timed_problem(scratch,
                        R"({"shell": "echo >> ../../../builds; echo {n} t=$(cat {problem_dir}/.k) > app; )" + edit +
                            R"(", "produces": "app"})",
                        R"("run": ["cat", "app"])", R"("baseline": {"n": 3})");
    const std::string json = shell(scratch, without_ptrace(scratch) + "echo 7 > .k; lamarck tune p.json --json");
    CHECK(at(support::parse_json(json, "tune"), "confirmation.verdict") == "no significant gain");
}

TEST_CASE("a build in the problem's folder is detected without a trace too")
{
    const Scratch scratch;
    scratch.write("Makefile", "app:\n\techo echo t=$(N) > app; chmod +x app\n");
    write_timed_problem(scratch,
                        R"({"shell": "make -C {problem_dir} N={n} && cp {problem_dir}/app .", "produces": "app"})",
                        R"("run": ["sh", "app"])");
    CHECK_THAT(shell(scratch, without_ptrace(scratch) + "! lamarck tune p.json 2>&1"), has("for one configuration"));
}
