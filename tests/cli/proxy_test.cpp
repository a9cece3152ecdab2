#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

#include <cmath>

#include <fmt/core.h>

using namespace lamarck;
using namespace lamarck::testing;
using support::Json;

namespace {

/// What a caller of ask-tell has paid, who obeys every cutoff.
struct Bill {
    std::map<std::string, double> seconds; ///< By size.
    std::size_t cut_short = 0;
    double best_slowdown = 0;
    double least_finished_slowdown = HUGE_VAL; ///< Of the runs at any size that were not cut short.
    std::string notes;
};

double slowdown_of(const Json& config)
{
    const support::JsonField values(config);
    return 1 + 0.3 * std::abs(values.at("x").number() - 13) + 0.2 * std::abs(values.at("y").number() - 5);
}

/// A large run takes 100 seconds at best, and a small one `small_time(slowdown)`.
Bill search_at_cost(const Scratch& scratch, double budget, const std::function<double(double)>& small_time,
                    const std::string& baseline = R"({"x": 10, "y": 10})")
{
    scratch.write("p.json", R"({"parameters": {"x": {"range": [1, 20]}, "y": {"range": [1, 20]}}, "deterministic": true,
        "fixed": {"size": "large"}, "proxy": {"size": ["small"]}, "baseline": )" +
                                baseline + "}");
    Program program(scratch, {"ask-tell", "p.json", "--seed", "1", "--cost-budget", fmt::format("{}", budget)});
    Bill bill;
    for (std::int64_t expected_id = 1;; ++expected_id) {
        const Json ask = support::parse_json(program.read_line(), "ask");
        if (const Json* best = ask.find("best")) {
            bill.best_slowdown = slowdown_of(*best);
            bill.notes = program.wait().err;
            return bill;
        }
        REQUIRE(at(ask, "id") == std::to_string(expected_id));
        REQUIRE(bill.seconds["small"] + bill.seconds["large"] < budget);
        const std::string size = at(ask, "options.size");
        const double slowdown = slowdown_of(*ask.find("config"));
        const double whole = size == "large" ? 100 * slowdown : small_time(slowdown);
        const auto cutoff = support::JsonField(ask).find("cutoff");
        const double time = cutoff ? std::min(whole, cutoff->number()) : whole;
        bill.seconds[size] += time;
        bill.cut_short += time < whole ? 1 : 0;
        if (time == whole) {
            bill.least_finished_slowdown = std::min(bill.least_finished_slowdown, slowdown);
        }
        program.send(fmt::format(R"({{"id": {}, "seconds": {}, "status": "{}", "metrics": {{"time": {}}}}})",
                                 expected_id, time, time < whole ? "timeout" : "ok", time) +
                     "\n");
    }
}

} // namespace

TEST_CASE("a cheap proxy finds the optimum in the time of a few real runs, and stays out of the results", "[proxy]")
{
    const Scratch scratch;
    Bill bill = search_at_cost(scratch, 800, [](double slowdown) { return slowdown; });
    CHECK(bill.best_slowdown == 1);
    CHECK(bill.cut_short > 0);
    CHECK(bill.seconds["small"] + bill.seconds["large"] >= 800);
    const Json best = succeed(scratch, "best --json").json();
    CHECK(at(best, "problem") == "p");
    CHECK(support::JsonField(best).at("metrics").at("time").number() == 100);
    CHECK(exported(scratch).size() < 9);
}

TEST_CASE("a proxy that misleads or saves nothing is given up", "[proxy]")
{
    Bill misled = search_at_cost(Scratch(), 6000, [](double slowdown) { return 150 / slowdown; });
    CHECK(misled.seconds["small"] < 0.15 * 6000);
    CHECK(misled.best_slowdown < 1.25);
    CHECK_THAT(misled.notes, has("contradict the proxies"));
    Bill dear = search_at_cost(Scratch(), 6000, [](double slowdown) { return 90 * slowdown; });
    CHECK(dear.seconds["small"] < 300);
    CHECK_THAT(dear.notes, has("size=small is left aside"));
}

TEST_CASE("if the best of a misleading proxy is cut short, the rest of a short budget still gives an answer", "[proxy]")
{
    Bill misled = search_at_cost(
        Scratch(), 1000, [](double slowdown) { return 100 / slowdown; }, "null");
    CHECK(misled.seconds["small"] > 300);
    CHECK(misled.best_slowdown == misled.least_finished_slowdown);
}

TEST_CASE("tune counts its proxies against the budget, and its winner is a real result", "[proxy]")
{
    const Scratch scratch;
    scratch.write("p.json", R"json({"parameters": {"x": {"range": [1, 60]}}, "deterministic": true, "fixed": {"n": 100},
        "proxy": {"n": [1]}, "derived": {"cost": "n * (10 + abs(x - 41))"},
        "stages": [{"run": ["echo", "cost", "{cost}"], "metrics": {"time": {"regex": "cost (\\S+)"}}}]})json");
    const ProgramResult tuned = succeed(scratch, "tune p.json --budget 30 --seed 1 --json");
    CHECK_THAT(tuned.err, has("Searching with the proxy n=1"));
    CHECK(support::JsonField(tuned.json()).at("metrics").at("time").number() >= 1000);
    CHECK(at(tuned.json(), "current") == "true");
    const Json proxy = Program(scratch, {"best", "--problem", "p (proxy n=1)", "--json"}).wait().json();
    CHECK(at(proxy, "current") == "true");
    CHECK(std::stoul(at(proxy, "trials")) + exported(scratch).size() == 30);
    succeed(scratch, "resume --budget 35");
    CHECK(std::stoul(at(proxy, "trials")) + exported(scratch).size() == 35);
}

TEST_CASE("a baseline, a start or a fixed value that a proxy's size rules out does not end the search", "[proxy]")
{
    const Scratch scratch;
    scratch.write("p.json",
                  R"json({"parameters": {"tile": [1, 2, 4, 8, 16]}, "baseline": {"tile": 8}, "deterministic": true,
        "fixed": {"n": 100}, "proxy": {"n": [4]}, "constraints": ["tile <= n"], "output": false, "derived": {"cost": "n / tile"},
        "stages": [{"run": ["echo", "cost", "{cost}"], "metrics": {"time": {"regex": "cost (\\S+)"}}}]})json");
    scratch.write("f.json", R"({"tile": 16})");
    const std::string option = GENERATE("--start-from", "--fix");
    const ProgramResult tuned = succeed(scratch, "tune p.json --budget 10 --json " + option + " f.json");
    CHECK(at(tuned.json(), "config.tile") == "16");
    CHECK_THAT(tuned.err,
               has(option == "--fix" ? "n=4 is left aside: tile=16 contradicts" : "Searching with the proxy"));
}

TEST_CASE("a budget of under three real runs still gives an answer, and proxies are no related problems", "[proxy]")
{
    const Scratch scratch;
    CHECK(search_at_cost(
              scratch, 280, [](double slowdown) { return slowdown; }, "null")
              .best_slowdown < 1.5);
    CHECK_THAT(run(scratch, "knowledge generate p.json").err, has("needs two related problems"));
}

TEST_CASE("a wrong proxy, and an answer without its seconds, are refused", "[proxy]")
{
    const Scratch scratch;
    const auto complaint = [&](const std::string& keys) {
        scratch.write("p.json", R"({"parameters": {"x": [1, 2]}, "fixed": {"size": 9, "n": 1}, )" + keys + "}");
        return run(scratch, "check p.json").err;
    };
    CHECK_THAT(complaint(R"("proxy": {"sise": [1]})"), has("p.json:1") && has("did you mean 'size'?"));
    CHECK_THAT(complaint(R"("proxy": {"size": [1], "n": [0]})"), has("one option"));
    CHECK_THAT(complaint(R"("proxy": {"size": []})"), has("a list of 1 to"));
    complaint(R"("name": "p")");
    Program program(scratch, {"ask-tell", "p.json", "--cost-budget", "1h"});
    program.send(R"({"id": 1, "metrics": {"time": 1}})"
                 "\n");
    CHECK_THAT(program.wait().err, has("add \"seconds\""));
}
