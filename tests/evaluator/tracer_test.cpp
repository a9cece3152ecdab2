#include "evaluator/process/environment.hpp"
#include "evaluator/process/supervisor.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include <algorithm>

namespace lamarck::testing {
using evaluator::FileAccess;
using evaluator::ProcessResult;
namespace {

ProcessResult traced(const Scratch& scratch, const std::string& line, double seconds = 60)
{
    const support::Flag never;
    evaluator::Command command{
        {"sh", "-c", line}, evaluator::current_environment(), scratch.path(), seconds, 1ULL << 32U, 1U << 20U};
    command.is_traced = true;
    return evaluator::Supervisor(never).run(command);
}

/// Without the marks for the order of uses.
unsigned uses_of(const ProcessResult& result, const std::filesystem::path& path)
{
    const std::vector<FileAccess>& all = result.trace.value().accesses;
    const auto found = std::find_if(all.begin(), all.end(), [&](const FileAccess& one) { return one.path == path; });
    return found == all.end() ? 0 : found->uses & ~(FileAccess::k_sought | FileAccess::k_read_first);
}

} // namespace

TEST_CASE("a trace has what each process of the tree does with each file, under its real path")
{
    const Scratch scratch;
    for (const char* name : {"a/read", "a/linked", "examined", "untouched"}) {
        scratch.write(name, "");
    }
    scratch.script("script", "cd a; cat ./../a/read; ls . > ../list; cat ../list; echo >> ../log");
    const ProcessResult result =
        traced(scratch, "(setsid ./script &) | cat; ln -s a b; cat b/linked; rm b; test -e examined; cat absent; true");
    REQUIRE(result.succeeded());
    CHECK(result.trace->gap.empty());
    CHECK(uses_of(result, scratch / "a/read") == FileAccess::k_read);
    CHECK(uses_of(result, scratch / "a/linked") == FileAccess::k_read);
    CHECK(uses_of(result, scratch / "examined") == FileAccess::k_examined);
    CHECK(uses_of(result, scratch / "absent") == FileAccess::k_read);
    CHECK(uses_of(result, scratch / "untouched") == 0);
    CHECK(uses_of(result, scratch / "log") == FileAccess::k_appended);
    CHECK(uses_of(result, scratch / "list") == (FileAccess::k_written | FileAccess::k_read | FileAccess::k_read_back));
    CHECK((uses_of(result, scratch / "a") & FileAccess::k_listed) != 0);
    CHECK((uses_of(result, scratch / "script") & FileAccess::k_executed) != 0);
    CHECK((uses_of(result, std::filesystem::canonical("/bin/sh")) & FileAccess::k_executed) != 0);
}

TEST_CASE("threads and static programs are traced")
{
    const Scratch scratch;
    scratch.write("m.c", R"(#include <pthread.h>
        #include <stdio.h>
        void* work(void* name) { return fopen(name, "r"); }
        int main(void) { pthread_t t; pthread_create(&t, 0, work, "by-thread"); return pthread_join(t, 0); })");
    const ProcessResult result = traced(scratch, "cc -static -pthread m.c && ./a.out");
    REQUIRE(result.succeeded());
    CHECK(uses_of(result, scratch / "by-thread") == FileAccess::k_read);
}

TEST_CASE("a traced command gets its signals, its output and its limit as ever")
{
    const Scratch scratch;
    CHECK(traced(scratch, "trap 'exit 5' USR1; kill -USR1 $$; sleep 9").code == 5);
    const ProcessResult crashed = traced(scratch, "kill -SEGV $$");
    CHECK((crashed.end == ProcessResult::End::signalled && crashed.code == SIGSEGV));
    CHECK(traced(scratch, "for i in $(seq 2000); do test -e x$i; printf %0100d 0; done").out.size() == 200'000);
    const ProcessResult late = traced(scratch, "trap 'echo > told; exit' TERM; while :; do test -e x; done", 0.1);
    CHECK(late.end == ProcessResult::End::timed_out);
    CHECK(std::filesystem::exists(scratch / "told"));
}

TEST_CASE("a server within the tree is no daemon")
{
    const Scratch scratch;
    scratch.write("both.py", R"(import socket
server = socket.create_server(("127.0.0.1", 0))
socket.create_connection(server.getsockname())
assert socket.socket(socket.AF_UNIX).connect_ex("nobody-listens") != 0
)");
    const ProcessResult result = traced(scratch, "python3 both.py");
    CHECK(result.succeeded());
    CHECK(result.trace->gap.empty());
}

} // namespace lamarck::testing
