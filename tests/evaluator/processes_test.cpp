#include "evaluator/process/capture.hpp"
#include "evaluator/process/environment.hpp"
#include "evaluator/process/supervisor.hpp"
#include "support/text.hpp"
#include "tests/evaluator/bench.hpp"
#include "tests/harness/catch.hpp"

#include <atomic>
#include <csignal>
#include <fstream>
#include <future>
#include <thread>

#include <sys/wait.h>
#include <unistd.h>

namespace lamarck::testing {
namespace fs = std::filesystem;
using problems::Status;
namespace {

/// Starts four processes that try to outlive it, and lists them in the file `pids`, which appears complete.
constexpr std::string_view k_runaways = R"sh(
cd "$(dirname "$0")"; : > list
linger='trap "" TERM HUP; echo $$ >> list; exec sleep 600'
sh -c "$linger" &
setsid sh -c "$linger" &
( ( sh -c "$linger" > /dev/null 2>&1 & ) & )
( setsid sh -c "( setsid sh -c '$linger' & )" & )
until [ "$(wc -l < list)" = 4 ]; do sleep 0.01; done
mv list pids
eval "$1")sh";

std::string runaway_stage(const std::string& then, const std::string& more = "")
{
    return with_stages(R"({"run": ["{problem_dir}/runaways", ")" + then + "\"]" + more + "}");
}

std::size_t survivors(const Scratch& scratch)
{
    std::size_t count = 0;
    for (const std::string& pid : support::split_words(scratch.read("pids"))) {
        count += ::kill(std::stoi(pid), 0) == 0 ? 1 : 0;
    }
    return count;
}

/// A shell line that holds that many megabytes, and then does something else.
std::string holding(int megabytes, const std::string& then)
{
    return "python3 -c 'import os, time; a = b\\\"x\\\" * (" + std::to_string(megabytes) + " << 20); " + then + "'";
}

problems::Outcome run_under(const std::string& memory, const std::string& line)
{
    const Scratch scratch;
    return Bench(scratch, with_stages(R"({"timeout": 120, "memory": ")" + memory + R"(", "shell": ")" + line + "\"}"))
        .evaluate();
}

} // namespace

TEST_CASE("no descendant survives its stage")
{
    for (const std::string ending : {"exit 0", "exit 1", "kill -KILL $$"}) {
        const Scratch scratch;
        scratch.script("runaways", k_runaways);
        Bench bench(scratch, runaway_stage(ending));
        CHECK(bench.evaluate().is_ok() == (ending == "exit 0"));
        CHECK(survivors(scratch) == 0);
    }
}

TEST_CASE("a hang is a timeout with the limit as a lower bound")
{
    const Scratch scratch;
    const std::string hang = R"({"name": "s", "timeout": 0.2, "shell": ")";
    for (const std::string line : {"sleep 600", "trap '' TERM; sleep 600", "kill -STOP $$", "exec >&- 2>&-; sleep 600",
                                   "yes", "while :; do setsid sleep 600 & sleep 0.01; done"}) {
        CAPTURE(line);
        const auto outcome = Bench(scratch, with_stages(hang + line + "\"}")).evaluate();
        CHECK(outcome.status == Status::timeout);
        CHECK(outcome.stage == "s");
        CHECK(outcome.samples == std::vector<problems::Metrics>{{{"time", 0.2}}});
    }
    CHECK(Bench(scratch, with_stages(hang + R"(sleep 600"}, {"run": ["true"]})")).evaluate().samples.empty());
}

TEST_CASE("a timeout keeps no sample of an earlier repetition")
{
    const Scratch scratch;
    Bench bench(scratch, with_stages(R"({"timeout": 1, "shell": "test -e ../seen && sleep 600; touch ../seen; echo 1",
                                         "metrics": {"time": {"regex": "\\d"}}})",
                                     R"("repetitions": 2, )"));
    const auto outcome = bench.evaluate();
    CHECK(outcome.status == Status::timeout);
    CHECK(outcome.samples.empty());
}

TEST_CASE("cancelling ends every process, and the evaluator can go on afterwards")
{
    const Scratch scratch;
    scratch.script("runaways", k_runaways);
    Bench bench(scratch, runaway_stage("test {x} = 2 || sleep 600"));
    auto running = std::async(std::launch::async, [&] { return bench.evaluate(); });
    const bool has_started = eventually([&] { return fs::exists(scratch / "pids"); });
    const std::size_t before = has_started ? survivors(scratch) : 0;
    bench.cancel.raise();
    CHECK_THROWS_AS(running.get(), evaluator::Cancelled);
    CHECK(before == 4);
    CHECK(survivors(scratch) == 0);
    CHECK_THROWS_AS(bench.evaluate(), evaluator::Cancelled);
    bench.cancel.lower();
    CHECK(bench.evaluate(R"({"x": 2})").is_ok());
}

TEST_CASE("no descendant survives a SIGKILL of the tuner")
{
    const Scratch scratch;
    scratch.script("runaways", k_runaways);
    const pid_t tuner = ::fork();
    REQUIRE(tuner >= 0);
    if (tuner == 0) {
        try {
            Bench(scratch, runaway_stage("sleep 600")).evaluate();
        } catch (...) {
            ::_exit(1);
        }
        ::_exit(0);
    }
    const bool has_started = eventually([&] { return fs::exists(scratch / "pids"); });
    ::kill(tuner, SIGKILL);
    ::waitpid(tuner, nullptr, 0);
    REQUIRE(has_started);
    CHECK(eventually([&] { return survivors(scratch) == 0; }));
}

TEST_CASE("a helper that was killed is replaced once")
{
    const Scratch scratch;
    const std::string once = R"({"shell": "test -e seen || {{ touch seen; kill $PPID; sleep 600; }}"})";
    CHECK(Bench(scratch, with_stages(once)).evaluate().is_ok());
    CHECK_THROWS_WITH(Bench(scratch, with_stages(R"({"shell": "kill $PPID; sleep 600"})")).evaluate(),
                      has("killed twice"));
}

TEST_CASE("no descendant survives a SIGKILL of the supervisor or of its watchdog")
{
    const Scratch scratch;
    const std::string victim = GENERATE("$PPID", "$(cut -d' ' -f4 /proc/$PPID/stat)");
    const std::string orphan = (scratch / "orphan").string();
    // The second try finds the first one's orphan gone.
    const std::string line = "if test -e " + orphan + "; then ! kill -0 $(cat " + orphan +
                             "); else setsid sleep 30 & echo $! > " + orphan + "; kill -9 " + victim + "; sleep 30; fi";
    CHECK(Bench(scratch, with_stages(R"({"shell": ")" + line + R"("})")).evaluate().is_ok());
}

TEST_CASE("the memory limit holds for all processes together")
{
    const std::string one = holding(60, "time.sleep(600)");
    const auto outcome = run_under("150M", one + " & setsid " + one + " & (" + one + " &); sleep 600");
    CHECK(outcome.status == Status::out_of_memory);
    CHECK_THAT(outcome.message, has("150"));
    CHECK(run_under("50M", holding(100, "os._exit(0)")).status == Status::out_of_memory);
    CHECK(run_under("150M", holding(60, "time.sleep(0.3)")).is_ok());
}

TEST_CASE("memory that is shared or only reserved does not count against the limit")
{
    CHECK(run_under("200M", holding(60, "os.fork(); os.fork(); time.sleep(0.5)")).is_ok());
    CHECK(run_under("100M", holding(1, "import mmap; m = mmap.mmap(-1, 1 << 30); time.sleep(0.2)")).is_ok());
}

TEST_CASE("a JVM works under a limit far below its address space")
{
    if (!evaluator::find_program("javac", evaluator::current_environment())) {
        WARN("skipped: no Java development kit");
        return;
    }
    const Scratch scratch;
    scratch.write("Hold.java", R"(public class Hold { public static void main(String[] a) throws Exception {
        byte[][] held = new byte[Integer.parseInt(a[0])][];
        for (int i = 0; i < held.length; ++i) { java.util.Arrays.fill(held[i] = new byte[1 << 20], (byte) 1); }
        Thread.sleep(held.length > 1 ? 600000 : 100); } })");
    Bench bench(scratch, R"({"parameters": {"megabytes": [1, 700]}, "stages": [{"memory": "400M", "timeout": 200,
        "run": ["java", "-Xmx4g", "-Xms16m", "-XX:+UseSerialGC", "{problem_dir}/Hold.java", "{megabytes}"]}]})");
    CHECK(bench.evaluate().status == Status::ok);
    CHECK(bench.evaluate(R"({"megabytes": 700})").status == Status::out_of_memory);
}

TEST_CASE("a flood of output is cut in the middle and its result is still read")
{
    const Scratch scratch;
    Bench bench(scratch, with_stages(R"j({"name": "s", "output_limit": "4K", "metrics": {"time": {"regex": "t=(.*)"}},
        "shell": "echo first; yes noise | head -c 6000000 | tee /dev/stderr; echo t=1.5"})j"));
    CHECK(bench.evaluate().samples == std::vector<problems::Metrics>{{{"time", 1.5}}});
    const std::string log = bench.read("s.stdout");
    CHECK_THAT(log, has("first\n") && has("left out"));
    CHECK(log.size() < 4200);
    CHECK(bench.read("s.stderr").size() < 4200);
}

TEST_CASE("a capture keeps whole lines, however the stream arrives")
{
    for (std::size_t lines = 0; lines < 60; ++lines) {
        const std::string text = support::replace_all(std::string(lines, '.'), ".", "123456\n");
        for (const std::size_t step : {1, 5, 64, 1000}) {
            evaluator::Capture capture(100);
            for (std::size_t at = 0; at < text.size(); at += step) {
                capture.append(text.substr(at, step));
            }
            const std::string kept = capture.text();
            const auto all = support::split_lines(kept);
            const auto odd = std::count_if(all.begin(), all.end(), [](auto l) { return l != "123456" && !l.empty(); });
            REQUIRE((text.size() <= 100 ? kept == text : odd == 1 && kept.ends_with("123456\n")));
        }
    }
}

TEST_CASE("builds run side by side, and nothing beside a timed stage")
{
    const Scratch scratch;
    // Each build waits to see the other. A timed stage fails if any other stage has left its mark.
    scratch.script("build", R"(cd "$2"; mkdir -p in/$1; touch met$1
        until [ -e met1 ] && [ -e met2 ]; do sleep 0.01; done; [ $1 = 1 ] || sleep 0.2; rmdir in/$1)");
    scratch.script("time", R"(cd "$1"; rmdir in && mkdir -p in/timed && sleep 0.1 && rmdir in/timed)");
    Bench bench(scratch, with_stages(R"({"run": ["{problem_dir}/build", "{x}", "{problem_dir}"], "timeout": 60},
                                        {"run": ["{problem_dir}/time", "{problem_dir}"]})"));
    const auto other = evaluator::make_evaluator(bench.context);
    const evaluator::Request request = bench.request(R"({"x": 2})");
    auto second = std::async(std::launch::async, [&] { return other->evaluate(request); });
    CHECK(bench.evaluate().is_ok());
    CHECK(second.get().is_ok());
}

TEST_CASE("no build starts between the timed runs of an evaluation")
{
    const Scratch scratch;
    Bench bench(scratch, with_stages(R"({"shell": "echo build{x} >> {problem_dir}/log"},
                                        {"shell": "echo run{x} >> {problem_dir}/log; sleep 0.05"})",
                                     R"("repetitions": 4, )"));
    const auto other = evaluator::make_evaluator(bench.context);
    const evaluator::Request request = bench.request(R"({"x": 2})");
    auto second = std::async(std::launch::async, [&] {
        eventually(
            [&] { return std::filesystem::exists(scratch / "log") && support::contains(scratch.read("log"), "run1"); });
        return other->evaluate(request);
    });
    CHECK(bench.evaluate().is_ok());
    CHECK(second.get().is_ok());
    const std::string log = scratch.read("log");
    CHECK(log.rfind("run1") < log.find("build2"));
}

TEST_CASE("a build may join those that a timed stage waits for anyway")
{
    using Guard = evaluator::ExclusiveRunLock::Guard;
    evaluator::ExclusiveRunLock run_lock;
    {
        const Guard earlier(run_lock, false);
        std::this_thread::sleep_for(std::chrono::seconds(1));
    }
    std::atomic<bool> has_run = false;
    std::atomic<bool> has_joined = false;
    std::optional<Guard> build(std::in_place, run_lock, false);
    const std::jthread timed([&] {
        const Guard guard(run_lock, true);
        has_run = true;
    });
    const std::jthread later([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        const Guard guard(run_lock, false);
        has_joined = !has_run;
    });
    CHECK(eventually([&] { return has_joined.load(); }));
    build.reset();
}

TEST_CASE("an exclusive run lock is held alone, and a stream of builds does not starve it")
{
    evaluator::ExclusiveRunLock run_lock;
    std::atomic<int> inside = 0;
    std::atomic<bool> is_done = false;
    std::vector<std::jthread> builders;
    builders.reserve(3);
    for (int i = 0; i < 3; ++i) {
        builders.emplace_back([&] {
            while (!is_done) {
                const evaluator::ExclusiveRunLock::Guard guard(run_lock, false);
                ++inside;
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
                --inside;
            }
        });
    }
    int met = 0;
    for (int i = 0; i < 20; ++i) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        const evaluator::ExclusiveRunLock::Guard guard(run_lock, true);
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        met += inside;
    }
    is_done = true;
    CHECK(met == 0);
}

} // namespace lamarck::testing
