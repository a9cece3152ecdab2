#include "analysis/findings/verification.hpp"
#include "tests/analysis/histories.hpp"
#include "tests/harness/catch.hpp"

#include <cmath>
#include <map>
#include <set>

using namespace lamarck;
using analysis::Findings;
using analysis::Influence;
using ga::StrategyKind;
using problems::Assignment;
using problems::Value;
using testing::numbered_parameters;
using testing::TrialHistory;
using testing::values_of;

namespace {

bool is_on(const Assignment& values, const char* name)
{
    return values.get(name).truth();
}

double halved_by_p0(const Assignment& values)
{
    return is_on(values, "p0") ? 1 : 2;
}

models::Interval change_of(const Findings& findings, const char* name, std::size_t level)
{
    return findings.effects->of(name).levels.at(level).change.value().interval;
}

Assignment draw_switches(support::Random& random, std::size_t count)
{
    Assignment values;
    for (std::size_t index = 0; index < count; ++index) {
        values.set("p" + std::to_string(index), Value(random.chance(0.5)));
    }
    return values;
}

const std::string k_five_switches = numbered_parameters(5, "[false, true]");
const std::string k_ten_switches = numbered_parameters(10, "[false, true]");

} // namespace

TEST_CASE("a value that only came along with a good one has no effect", "[effects]")
{
    const bool is_twin = GENERATE(false, true);
    TrialHistory history(k_ten_switches);
    support::Random random(3);
    for (int trial = 0; trial < 300; ++trial) {
        Assignment values = draw_switches(random, 10);
        values.set("p1", Value(is_on(values, "p0") || (!is_twin && random.chance(0.1))));
        history.add(values, halved_by_p0(values) * (is_on(values, "p2") ? 1 : 1.1) * (1 + 0.02 * random.normal()));
    }
    const Findings findings = history.findings();
    CHECK(findings.published.find("p1")->points == 9);
    if (is_twin) {
        CHECK(findings.effects->of("p0").influence == Influence::entangled);
        CHECK(findings.effects->of("p1").influence == Influence::entangled);
        CHECK(findings.effects->of("p1").rival == 0);
        CHECK(findings.relevance.find("p1")->points == 7);
    } else {
        CHECK(findings.effects->of("p1").influence == Influence::inert);
        CHECK(findings.relevance.find("p1")->points == 3);
        CHECK(analysis::top_classes(findings.relevance, 1) == values_of(R"({"p0": true})"));
        CHECK(change_of(findings, "p0", 0).estimate == Approx(1).margin(0.02));
        CHECK(change_of(findings, "p0", 1).estimate == Approx(-0.5).margin(0.01));
    }
}

TEST_CASE("effects are in the objective's own terms, whatever its sign and direction", "[effects]")
{
    const auto [objective, off, on, is_relative, change] = GENERATE(table<std::string, double, double, bool, double>({
        {"minimize", 3e-9, 2e-9, true, 0.5},
        {"maximize", -20, -80, true, -0.75},
        {"minimize", 4, -1, false, 5},
        {"minimize", -1e6, -3e6, false, 2e6},
        {"maximize", 7, 0, false, -7},
    }));
    TrialHistory history(k_five_switches, R"("objective": {")" + objective + R"(": "time"})");
    history.search([good = on, bad = off](const Assignment& values) { return is_on(values, "p3") ? good : bad; }, {});
    const Findings findings = history.findings();
    CHECK(findings.effects->is_relative == is_relative);
    CHECK(change_of(findings, "p3", 0).estimate == Approx(change));
    CHECK(findings.relevance.scores.front() == analysis::Score{9, "p3", Value(true)});
    CHECK(findings.effects->of("p1").influence == Influence::inert);
}

TEST_CASE("a conditional parameter is analysed where it is active", "[effects]")
{
    TrialHistory history(k_five_switches + R"(, "mode": ["a", "b", "c", "d"], "tile": {"values": [1, 2],
        "when": "mode == 'b'"}, "idle": {"values": [1, 2], "when": "mode == 'c'"},
        "never": {"values": [1, 2], "when": "p0 and not p0"})");
    history.search(
        [](const Assignment& values) {
            return values.get("mode") == Value("c") ? 1 : is_on(values, "tile") ? 2 * values.get("tile").real() : 3;
        },
        {.budget = 500});
    const Findings findings = history.findings();
    CHECK(findings.effects->of("tile").influence == Influence::matters);
    CHECK(findings.effects->of("tile").inactive == 128);
    CHECK(change_of(findings, "tile", 1).estimate == Approx(1));
    CHECK(change_of(findings, "mode", 1).estimate == Approx(std::sqrt(8) - 1).margin(0.1));
    CHECK(findings.effects->of("idle").influence == Influence::inert);
    CHECK(findings.effects->of("never").influence == Influence::untested);
    CHECK(findings.relevance.find("never") == nullptr);
    CHECK(analysis::top_classes(findings.relevance, 3) == values_of(R"({"mode": "c"})"));
}

TEST_CASE("a fixed parameter is no evidence, also through a derived option", "[effects]")
{
    const Assignment fixed_parameters =
        values_of(GENERATE(R"({"p1": true, "p4": true})", R"({"both": true, "p4": true})"));
    TrialHistory history(k_ten_switches, R"("derived": {"one": "p1", "both": "one and p4"})");
    support::Random random(4);
    for (int trial = 0; trial < 400; ++trial) {
        // The search with fixed parameters ran on a quieter day.
        const bool is_fixed = trial >= 100;
        Assignment values = draw_switches(random, 10);
        values.set("p1", Value(is_fixed || is_on(values, "p1")));
        values.set("p4", Value(true));
        history.add(values, halved_by_p0(values) * (is_fixed ? 0.4 : 1) * (1 + 0.01 * random.normal()),
                    is_fixed ? fixed_parameters : values_of(R"({"p4": true})"));
    }
    const Findings findings = history.findings();
    CHECK(findings.effects->of("p1").fixed == 300);
    CHECK(findings.effects->of("p1").influence == Influence::inert);
    CHECK(findings.published.find("p1")->points < 8);
    CHECK(findings.effects->of("p4").influence == Influence::untested);
    CHECK(findings.published.find("p4") == nullptr);
    CHECK(findings.relevance.scores.front().name == "p0");
}

TEST_CASE("values that never come back are analysed in bands", "[effects]")
{
    TrialHistory history(R"("x": {"interval": [0, 1]}, "y": {"interval": [0, 1]}, "n": {"range": [1, 1000000000]},
                           "id": {"range": [1, 1000000], "ordered": false})");
    history.search(
        [](const Assignment& values) {
            return (1 + 4 * std::pow(values.get("x").real() - 0.3, 2)) * (1 + values.get("n").real() / 1e9);
        },
        {.budget = 300});
    const Findings findings = history.findings();
    const analysis::ParameterEffect& x = findings.effects->of("x");
    CHECK(x.influence == Influence::matters);
    CHECK(x.levels[*x.best].level.kind == analysis::Level::Kind::band);
    CHECK(x.levels[*x.best].level.value.real() == Approx(0.3).margin(0.1));
    CHECK(findings.effects->of("n").best == 0);
    CHECK(findings.effects->of("n").size == Approx(0.9).margin(0.15));
    CHECK(findings.effects->of("y").influence == Influence::inert);
    CHECK(findings.effects->of("id").influence == Influence::undecided);
}

TEST_CASE("an interaction is found even where neither parameter has an effect alone", "[effects]")
{
    TrialHistory history(k_ten_switches);
    history.search([](const Assignment& values) { return is_on(values, "p3") == is_on(values, "p7") ? 1 : 1.5; },
                   {.noise = 0.03});
    const Findings findings = history.findings();
    REQUIRE(findings.effects->interactions.size() == 1);
    const analysis::Interaction& found = findings.effects->interactions.front();
    CHECK(found.first.name + found.second.name == "p3p7");
    CHECK(found.change.interval.estimate == Approx(1 / 2.25 - 1).margin(0.02));
    CHECK(findings.effects->of("p3").influence == Influence::matters);
    CHECK(findings.effects->of("p7").influence == Influence::matters);
}

TEST_CASE("the strongest resampling is used, and named", "[effects]")
{
    const auto [strategy, searches, populations, method] =
        GENERATE(table<StrategyKind, std::uint64_t, std::size_t, std::string>({
            {StrategyKind::classic, 4, 1, "searches"},
            {StrategyKind::classic, 1, 4, "searches"},
            {StrategyKind::guided, 1, 4, "populations"},
            {StrategyKind::classic, 2, 1, "stretches"},
        }));
    TrialHistory history(k_ten_switches);
    for (std::uint64_t seed = 1; seed <= searches; ++seed) {
        history.search(halved_by_p0, {strategy, 80, seed, 0.02, populations});
    }
    const Findings findings = history.findings();
    CHECK(name_of(findings.effects->resampling) == method);
    CHECK(findings.effects->of("p0").stability == 1);
    CHECK(change_of(findings, "p0", 0).high == change_of(history.findings(), "p0", 0).high);
}

TEST_CASE("failures are put down to their cause, not to its companions", "[effects]")
{
    TrialHistory history(k_ten_switches + R"(, "tile": [1, 2, 4, 8])");
    history.search(
        [](const Assignment& values) {
            const bool fails = values.get("tile") == Value(8) || (is_on(values, "p1") && is_on(values, "p2"));
            return fails ? INFINITY : halved_by_p0(values);
        },
        {.strategy = GENERATE(StrategyKind::random, StrategyKind::classic), .budget = 300});
    const Findings findings = history.findings();
    std::set<std::string> blamed;
    for (const analysis::FailureRule& failure_rule : findings.failure_rules) {
        CHECK(failure_rule.failures == failure_rule.trials);
        CHECK(failure_rule.status == problems::Status::build_failed);
        for (const analysis::FailureRule::Part& part : failure_rule.parts) {
            blamed.insert(part.name + "=" + part.level.str());
        }
    }
    CHECK(blamed == std::set<std::string>{"tile=8", "p1=true", "p2=true"});
    CHECK(findings.failure_rules.back().other_failures == 0);
    CHECK_FALSE(findings.effects->of("tile").levels.back().change);
}

TEST_CASE("any amount of data gives findings or says what is missing", "[effects]")
{
    for (std::size_t budget = 0; budget <= 24; ++budget) {
        TrialHistory history(k_five_switches + R"(, "x": {"interval": [0, 1], "when": "p1"}, "one": [1])");
        history.search([](const Assignment&) { return 1; }, {.budget = budget, .seed = budget, .noise = 0.3});
        const Findings findings = history.findings();
        INFO(budget);
        REQUIRE(findings.effects.has_value() == (budget >= 8));
        REQUIRE(findings.relevance.shortage.has_value() == (budget < 8));
        REQUIRE(analysis::top_classes(findings.relevance, 3) == values_of(budget < 8 ? "{}" : R"({"one": 1})"));
    }
}

TEST_CASE("a variant differs from the best in one assignment, and is valid", "[effects]")
{
    TrialHistory history(k_five_switches + R"(, "n": [1, 2, 3, 4], "sub": {"values": [5, 6], "when": "not p0"})",
                         R"("constraints": ["p1 or not p0"])");
    history.search(
        [](const Assignment& values) {
            const double n = values.get("n").real();
            return halved_by_p0(values) * (is_on(values, "p1") ? 1 : 1.5) * (n == 2 ? 1.02 : n * n) *
                   (values.get("sub") == Value(5) ? 1.1 : 1);
        },
        {});
    const analysis::Evidence evidence = history.evidence();
    const problems::Configuration& best = evidence.trials[evidence.working.front()].configuration;
    std::map<std::string, analysis::Variant> variants;
    for (const analysis::Variant& variant : analysis::plan_variants(history.space(), best, history.findings(), 9)) {
        variants.emplace(variant.name, variant);
    }
    REQUIRE(variants.size() == 3);
    Assignment expected = history.space().searched(best);
    expected.set("n", Value(3));
    CHECK(variants.at("n").values == expected);
    CHECK(variants.at("p0").values->get("sub") == Value(6));
    CHECK_FALSE(variants.at("p1").values);
}

TEST_CASE("fresh runs confirm, refute, or show nothing", "[effects]")
{
    const auto conclusion = [](const std::vector<double>& best, const std::vector<double>& variant,
                               bool maximizes = false) {
        const auto direction = maximizes ? problems::Direction::maximize : problems::Direction::minimize;
        return name_of(analysis::compare_variant(best, variant, direction, 2).conclusion);
    };
    const std::vector<double> fast{1, 1.1, 0.9, 1.05, 0.95, 1.02};
    const std::vector<double> slow{2, 2.1, 1.9, 2.05, 1.95, 1.3};
    CHECK(conclusion(fast, slow) == "confirmed");
    CHECK(conclusion(slow, fast) == "refuted");
    CHECK(conclusion(fast, {1.2, 0.8, 1.15, 1.1, 1, 1.07}) == "no_difference");
    CHECK(conclusion({-4}, {-3}, true) == "confirmed");
    CHECK(conclusion({1}, {-3}) == "refuted");
    CHECK(conclusion({1}, {1.001}) == "no_difference");
}
