#include "support/text.hpp"
#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

#include <csignal>
#include <set>

#include <fmt/core.h>

using namespace lamarck;
using namespace lamarck::testing;
using support::Json;

namespace {

void write_ask_tell_problem(const Scratch& scratch, bool is_deterministic = true)
{
    scratch.write("p.json", fmt::format(R"({{"deterministic": {}, "objective": {{"minimize": "time * power"}},
        "parameters": {{"x": {{"range": [1, 30]}}, "y": {{"values": ["a", "b"], "when": "x > 15"}}}}}})",
                                        is_deterministic));
}

Json next(Program& program)
{
    return support::parse_json(program.read_line(), "an ask");
}

std::string tell(const Json& ask)
{
    return fmt::format(R"({{"id": {}, "metrics": {{"time": {}, "power": 2}}}})", at(ask, "id"), at(ask, "config.x"));
}

/// Answers until the best is named, and returns every message.
std::vector<Json> answer_all(Program& program, const std::function<std::string(const Json&)>& answer = tell)
{
    std::vector<Json> messages{next(program)};
    while (messages.back().find("best") == nullptr) {
        program.send(answer(messages.back()) + "\r\n\n");
        messages.push_back(next(program));
    }
    CHECK(program.wait().status == 0);
    return messages;
}

} // namespace

TEST_CASE("ask-tell asks each configuration once, and names the best")
{
    const Scratch scratch;
    write_ask_tell_problem(scratch);
    Program program(scratch, {"ask-tell", "p.json", "--budget", "100"});
    const std::vector<Json> messages = answer_all(program);
    std::set<std::string> asked;
    for (std::size_t i = 0; i + 1 < messages.size(); ++i) {
        CHECK(at(messages[i], "id") == std::to_string(i + 1));
        asked.insert(at(messages[i], "config"));
    }
    CHECK(messages.size() == 46);
    CHECK(asked.size() == 45);
    CHECK(messages.back().dump() == R"({"best":{"x":1}})");
    CHECK(at(succeed(scratch, "best --json").json(), "objective") == "2.0");
}

TEST_CASE("under noise every ask counts against the budget, and repeats are samples of one trial")
{
    const Scratch scratch;
    write_ask_tell_problem(scratch, false);
    Program program(scratch, {"ask-tell", "p.json", "--budget", "40", "--seed", "1"});
    std::set<std::string> asked;
    const auto noisy = [&, count = 0](const Json& ask) mutable {
        asked.insert(at(ask, "config"));
        return fmt::format(R"({{"id": {}, "metrics": {{"time": {}, "power": {}}}}})", at(ask, "id"),
                           100 + std::stoi(at(ask, "config.x")), 1 + 0.05 * (++count * 7 % 5));
    };
    const std::vector<Json> messages = answer_all(program, noisy);
    CHECK(messages.size() == 41);
    CHECK(asked.contains(at(messages.back(), "best")));
    CHECK(exported(scratch).size() == asked.size());
}

TEST_CASE("where nothing works the best is null, and a time that is no measurement fails its trial")
{
    const Scratch scratch;
    write_ask_tell_problem(scratch);
    const std::string result = GENERATE(R"("status": "build_failed")", R"("metrics": {"time": 0, "power": 1})",
                                        R"("metrics": {"time": null, "power": 1})",
                                        R"("message": "\" NaN", "metrics": {"time": NaN, "power": -Infinity})",
                                        R"("status": "timeout", "metrics": {"time": 9, "power": 1})");
    Program program(scratch, {"ask-tell", "p.json", "--budget", "15"});
    const auto messages =
        answer_all(program, [&](const Json& ask) { return fmt::format(R"({{"id": {}, {}}})", at(ask, "id"), result); });
    CHECK(messages.size() == 16);
    CHECK(messages.back().dump() == R"({"best":null})");
}

TEST_CASE("several asks can be open, and be answered in any order")
{
    const Scratch scratch;
    write_ask_tell_problem(scratch);
    Program program(scratch, {"ask-tell", "p.json", "--budget", "3", "--jobs", "3"});
    const std::vector<Json> asks{next(program), next(program), next(program)};
    program.send(tell(asks[2]) + "\n" + tell(asks[0]) + "\n" + tell(asks[1]));
    CHECK_THAT(program.wait().out, has("best"));
    CHECK(exported(scratch).at(0).at("x") == at(asks[2], "config.x"));
}

TEST_CASE("closing the input or killing the program loses nothing told, and a new start builds on it")
{
    const Scratch scratch;
    write_ask_tell_problem(scratch);
    const bool kills = GENERATE(false, true);
    Program program(scratch, {"ask-tell", "p.json"});
    for (int i = 0; i < 5; ++i) {
        program.send(tell(next(program)) + "\n");
    }
    next(program);
    if (kills) {
        program.signal(SIGKILL);
    }
    CHECK(program.wait().status == (kills ? 137 : 0));
    CHECK(exported(scratch).size() == 5);
    Program again(scratch, {"ask-tell", "p.json"});
    CHECK(answer_all(again).size() == 41);
    CHECK(succeed(scratch, "ask-tell p.json").out == "{\"best\":null,\"best_stored\":{\"x\":1}}\n");
}

TEST_CASE("a malformed or out-of-turn line is named, and what came before it is kept")
{
    const Scratch scratch;
    write_ask_tell_problem(scratch);
    const auto [line, complaint] = GENERATE(table<std::string, std::string>({
        {"hello", "'hello'"},
        {"[2]", "object"},
        {R"({"id": 2, "metrics": {"time": 1,)", "line 2"},
        {R"({"id": 1, "status": "timeout"})", "answered before; answer id 2"},
        {R"({"id": 9, "status": "timeout"})", "has not been asked"},
        {R"({"metrics": {"time": 1, "power": 1}})", "id"},
        {R"({"id": 2})", "no result"},
        {R"({"id": 2, "metric": {}})", "did you mean 'metrics'"},
        {R"({"id": 2, "status": "timout"})", "did you mean 'timeout'"},
        {R"({"id": 2, "metrics": {"time": 1}})", "'power'"},
        {R"({"id": 2, "metrics": {"time": "1,5", "power": 1}})", "1,5"},
        {std::string(2U << 20U, '['), "longer than the limit"},
    }));
    Program program(scratch, {"ask-tell", "p.json"});
    program.send(tell(next(program)) + "\n");
    next(program);
    program.send(line + "\n");
    const ProgramResult ended = program.wait();
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, has("standard input:2") && has(complaint));
    CHECK(exported(scratch).size() == 1);
}
