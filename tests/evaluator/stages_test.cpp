#include "evaluator/process/environment.hpp"
#include "support/text.hpp"
#include "tests/evaluator/bench.hpp"
#include "tests/harness/catch.hpp"

#include <cstdlib>

namespace lamarck::testing {
using problems::Status;
using support::Json;
namespace {

const std::vector<std::string> k_awkward_values{
    "plain", "two words", "it's",   "\"quoted\"", "$HOME", "$(echo no)", "`echo no`", "a;b|c&d", "*",   "~",
    "",      "a=b",       "back\\", "a\nb",       "{x}",   "-n",         "2",         "#hash",   "EOF", "größe"};

/// A problem whose parameter `v` takes the awkward values, and whose parameter `off` is inactive.
std::string with_awkward_values(const Json& stage)
{
    return R"({"parameters": {"v": )" + Json::array_of(k_awkward_values).dump() +
           R"(, "off": {"values": [1], "when": "v == 'never'"}}, "stages": [)" + stage.dump() + "]}";
}

std::string choose(const std::string& value)
{
    return Json::object({{"v", value}}).dump();
}

std::string shell_output(const std::string& line, const std::string& value)
{
    const Scratch scratch;
    const Json variables = Json::object({{"OWN", "mine"}});
    Bench bench(scratch, with_awkward_values(Json::object({{"name", "s"}, {"shell", line}, {"env", variables}})));
    const problems::Outcome outcome = bench.evaluate(choose(value));
    return outcome.is_ok() ? bench.read("s.stdout") : outcome.message + outcome.log;
}

} // namespace

TEST_CASE("arguments, variables and files get the values of a configuration")
{
    const Scratch scratch;
    scratch.script("show", R"(printf '[%s]' "$@" "$SIZE" "${TILE-unset}" "$LC_NUMERIC"; cat in/put.c plain)");
    scratch.write("input.in", "int f() { return {n}; }\ntile {tile}\n");
    Bench bench(scratch, R"({
        "parameters": {"n": [4, 8], "fast": [true], "flags": ["-a  -b"], "tile": {"values": [32], "when": "n == 8"}},
        "derived": {"half": "n / 8"}, "fixed": {"label": "a b"},
        "stages": [{"name": "s", "env": {"SIZE": "{n}k", "TILE": "{tile}"},
                    "run": ["{problem_dir}/show", "-n{n}", "{fast}", "{flags*}", "-t{tile}", "{{{half}}}", "{label}", ""],
                    "files": {"in/put.c": {"template": "input.in"}, "plain": "{label}"}}]})");
    REQUIRE(bench.evaluate().is_ok());
    CHECK(bench.read("s.stdout") == "[-n4][true][-a][-b][{0.5}][a b][][4k][unset][C]int f() { return 4; }\na b");
    REQUIRE(bench.evaluate(R"({"n": 8})").is_ok());
    CHECK_THAT(bench.read("s.stdout"), has("[-t32]") && has("[8k][32]") && has("tile 32\n"));
}

TEST_CASE("a later stage finds the products and keeps the metrics of an earlier one")
{
    const Scratch scratch;
    Bench bench(scratch, with_stages(R"j(
        {"run": ["./make.sh"], "files": {"make.sh": "#!/bin/sh\necho {x} > app{x}.o; echo size 7"},
         "produces": ["app{x}.o", "*.o"], "metrics": {"size": {"regex": "size (\\S+)"}}},
        {"run": ["cat", "{work_dir}/app{x}.o", "-"], "metrics": {"time": {"regex": "(\\S+)"}}})j",
                                     R"("repetitions": 3, )"));
    const problems::Outcome outcome = bench.evaluate(R"({"x": 2})");
    CHECK(outcome.samples == std::vector<problems::Metrics>(3, {{"size", 7}, {"time", 2}}));
    CHECK(outcome.seconds > 0);
}

TEST_CASE("an argument list passes any value unchanged, and so does its printed command")
{
    const Scratch scratch;
    const Json run = Json::Array{"printf", "[%s]", "{v}"};
    Bench bench(scratch, with_awkward_values(Json::object({{"name", "s"}, {"run", run}})));
    for (const std::string& value : k_awkward_values) {
        REQUIRE(bench.evaluate(choose(value)).is_ok());
        CHECK(bench.read("s.stdout") == "[" + value + "]");
        const std::string line = bench.evaluator->plan(bench.request(choose(value))).at(0).command_line();
        REQUIRE(std::system(("(" + line + ") > " + support::shell_quote((scratch / "out").native())).c_str()) == 0);
        CHECK(scratch.read("out") == "[" + value + "]");
    }
}

TEST_CASE("the shell form keeps any value text wherever it stands")
{
    // The line, and what it prints with @ for the value.
    const std::vector<std::pair<std::string, std::string>> lines{
        {"printf '[%s]' {v} a{v}b \"c {v}\" 'd {v}'", "[@][a@b][c @][d @]"},
        {"printf '[%s]' \"$(printf %s. {v})\" \"`printf %s. \"{v}\"`\"", "[@.][@.]"},
        {"printf '[%s]' \"$OWN{v}\" ${{OWN}} '$OWN'", "[mine@][mine][$OWN]"},
        {"printf '[%s]' {v}>out; cat out", "[@]"},
        {R"(printf '[%s]' "\{v}" \'{v})", "[\\@]['@]"},
        {"# don't {v}\nprintf '[%s]' {v} a#{v} # nor \"this\nprintf '[%s]' {v}", "[@][a#@][@]"},
        {"cat <<EOF | cat\nit's {v} \"{v}\" $OWN\nEOF\nprintf '[%s]' {v}", "it's @ \"@\" mine\n[@]"},
        {"A={v}; (printf '[%s]' \"$A\" $((1<<2))\n printf '[%s]' {v})", "[@][4][@]"}};
    for (const auto& [line, expected] : lines) {
        for (const std::string& value : k_awkward_values) {
            CAPTURE(line, value);
            CHECK(shell_output(line, value) == support::replace_all(expected, "@", value));
        }
    }
}

TEST_CASE("the shell form splits on request, computes, and leaves out what is inactive")
{
    CHECK(shell_output("printf '[%s]' {v*}", "two words") == "[two][words]");
    CHECK(shell_output("echo $(({v}<<3)) $(( ({v}>1) + {v} ))", "2") == "16 3\n");
    CHECK(shell_output("printf '[%s]' a -t{off} \"x {off}\" b{off};echo", "2") == "[a]\n");
    CHECK(shell_output("cat <<EOF\na {off} b\nc\nEOF", "2") == "\nc\n");
    CHECK(shell_output("cat <<'EOF'\n$OWN {v}\nEOF\necho {v}", "$HOME") == "$OWN $HOME\n$HOME\n");
    CHECK_THROWS_WITH(shell_output("cat <<'EOF'\n{v}\nEOF", "a\nb"), has("here-document"));
}

TEST_CASE("each way to fail is an outcome that names its stage and cause")
{
    struct Row {
        std::string stage;
        std::string message;
        std::string log;
    };
    const Scratch scratch;
    scratch.write("beside.txt", "");
    std::filesystem::permissions(scratch.write("no-line", "echo\n"), std::filesystem::perms::owner_all);
    const std::vector<Row> rows{
        {R"("shell": "printf said; echo why >&2; exit 9")", "exit status 9", "said\nwhy"},
        {R"("shell": "echo last; kill -SEGV $$")", "signal 11", "last"},
        {R"("shell": "kill -KILL 0")", "signal 9"},
        {R"("run": ["no-such-program"])", "not on the PATH"},
        {R"("run": ["{problem_dir}/beside.txt"])", "cannot start"},
        {R"("run": ["{problem_dir}/no-line"])", "#! line"},
        {R"("run": ["cat", "beside.txt"])", "{problem_dir}/beside.txt"},
        {R"("run": ["true"], "produces": ["app"])", "'app' was not written"},
        {R"("shell": "echo a; rm -r \"$PWD\"", "produces": ["app"])", "'app' was not written"},
        {R"j("run": ["echo", "other"], "metrics": {"m": {"regex": "t=(.*)"}})j", "no metric 'm'", "other"}};
    for (const Row& row : rows) {
        for (const bool is_last : {false, true}) {
            CAPTURE(row.stage, is_last);
            const std::string stage = R"({"name": "it", )" + row.stage + "}";
            const auto outcome =
                Bench(scratch, with_stages(is_last ? stage : stage + R"(, {"run": ["true"]})")).evaluate();
            CHECK(outcome.status == (is_last ? Status::run_failed : Status::build_failed));
            CHECK(outcome.stage == "it");
            CHECK_THAT(outcome.message, has(row.message));
            CHECK_THAT(outcome.log, has(row.log));
        }
    }
}

TEST_CASE("a time that is no measurement fails the run, and a failed check is wrong output")
{
    const Scratch scratch;
    Bench bench(scratch, R"j({"parameters": {"t": ["1", "0", "-1", "nan", "-nan", "inf"], "e": ["0", "1", "nan"]},
        "check": ["not error > 0.5"],
        "stages": [{"name": "s", "run": ["echo", "t={t} e={e}"],
                    "metrics": {"time": {"regex": "t=(\\S+)"}, "error": {"regex": "e=(\\S+)"}}}]})j");
    CHECK(bench.evaluate().is_ok());
    for (const char* time : {"0", "-1", "nan", "-nan", "inf"}) {
        const auto outcome = bench.evaluate(Json::object({{"t", time}}).dump());
        CHECK(outcome.status == Status::run_failed);
        CHECK(outcome.stage == "s");
        CHECK_THAT(outcome.log, has(time));
    }
    CHECK(bench.evaluate(R"({"e": "1"})").status == Status::wrong_output);
    CHECK(bench.evaluate(R"({"e": "nan"})").status == Status::wrong_output);
}

TEST_CASE("a repetition never reads the file that the run before it wrote")
{
    const Scratch scratch;
    for (const std::string source :
         {R"j({"regex": "(1)", "file": "out"})j", R"({"json": "out", "key": "0"})", R"({"csv": "out", "column": 2})"}) {
        const std::string metrics = R"(, "metrics": {"time": )" + source + "}}";
        const std::string once = R"({"shell": "test -e $PWD.seen || echo '[1, 2, 3]' > out; touch $PWD.seen")";
        CHECK_THAT(Bench(scratch, with_stages(once + metrics, R"("repetitions": 2, )")).evaluate().message,
                   has("wrote no file"));
    }
    const std::string by_build =
        R"({"shell": "echo 3 > out"}, {"run": ["true"], "metrics": {"time": {"csv": "out", "column": 1}}})";
    CHECK(Bench(scratch, with_stages(by_build, R"("repetitions": 2, )")).evaluate().samples.size() == 2);
}

TEST_CASE("stages print numbers with a point whatever the locale")
{
    const auto before = evaluator::get_variable(evaluator::current_environment(), "LC_ALL");
    ::setenv("LC_ALL", "de_DE.UTF-8", 1);
    const evaluator::Environment environment = evaluator::stage_environment();
    before ? ::setenv("LC_ALL", before->c_str(), 1) : ::unsetenv("LC_ALL");
    CHECK(!evaluator::get_variable(environment, "LC_ALL"));
    CHECK(evaluator::get_variable(environment, "LANG") == "de_DE.UTF-8");
    CHECK(evaluator::get_variable(environment, "LC_NUMERIC") == "C");
}

} // namespace lamarck::testing
