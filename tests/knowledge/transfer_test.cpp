#include "knowledge/transfer/predictor.hpp"

#include "ga/tuner.hpp"
#include "knowledge/transfer/similarity.hpp"
#include "knowledge/transfer/suggestion.hpp"
#include "problems/space/sampler.hpp"
#include "support/random.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

using namespace lamarck;
using knowledge::FamilyModel;
using knowledge::RelatedProblem;
using problems::Assignment;
using problems::Configuration;

namespace {

const std::vector<std::string> k_names{"a", "b", "c", "d", "e", "f"};

/// A problem of a generated family, in a space far too large for two searches to meet.
struct Variant {
    std::uint64_t seed = 0;
    double deviation = 0.05;  ///< How far its optimum lies from the family's.
    std::uint64_t family = 1; ///< Decides where that is.
    std::string range = "[0, 100]";
    std::size_t parameters = k_names.size();
    std::string objective = "minimize";
    std::function<double(double)> distort = [](double cost) { return cost; };

    problems::Problem problem() const
    {
        std::string text;
        for (std::size_t index = 0; index < parameters; ++index) {
            text += fmt::format(R"({}"{}": {{"range": {}}})", index == 0 ? "" : ",", k_names[index], range);
        }
        return testing::problem_from(fmt::format(R"({{"name": "v{}", "deterministic": true, "objective": {{"{}": "t"}},
            "parameters": {{{}}}}})",
                                                 seed, objective, text));
    }

    /// 1 at the optimum.
    double slowdown(const Assignment& values) const
    {
        support::Random common(family, 1);
        support::Random own(seed, 2);
        double sum = 1;
        for (std::size_t index = 0; index < parameters; ++index) {
            const double best = 0.2 + 0.6 * common.unit() + deviation * own.normal();
            sum += 2 * std::pow(values.get(k_names[index]).real() / 100 - best, 2);
        }
        return sum;
    }
};

struct Searched {
    RelatedProblem stored;
    std::vector<ga::Origin> origins;
    double score = 0; ///< The best, in percent of the optimum's performance.
};

Searched run_search(const Variant& variant, std::span<const RelatedProblem> related, std::size_t budget,
                    std::size_t jobs = 1, const Assignment& fixed_parameters = {})
{
    Searched done{{{{.name = fmt::format("v{}", variant.seed)}, {}, variant.problem(), {}}}};
    done.stored.label = done.stored.selection.revision.name;
    const problems::Problem& problem = done.stored.selection.problem;
    const auto family_model = FamilyModel::of(problem, "", related);
    ga::Tuner tuner(problem, {.seed = variant.seed},
                    {.fixed_parameters = fixed_parameters, .transfer_prior = family_model.get()});
    std::vector<ga::Ask> asks;
    for (std::size_t told = 0; told < budget; ++told) {
        while (asks.size() < std::min(told + jobs, budget)) {
            asks.push_back(tuner.ask({budget - asks.size()}).value());
        }
        const Configuration& asked = asks[told].proposal.configuration;
        const double slowdown = variant.slowdown(problem.space.searched(asked));
        const double cost = variant.distort(slowdown);
        tuner.tell(asks[told], {{cost}, {}, asked});
        done.stored.readings.push_back({.configuration = asked, .cost = cost});
        done.origins.push_back(asks[told].proposal.origin);
        done.score = std::max(done.score, 100 / slowdown);
    }
    return done;
}

std::vector<RelatedProblem> family_like(Variant variant, std::size_t count = 3)
{
    std::vector<RelatedProblem> related;
    for (variant.seed += 100; related.size() < count; ++variant.seed) {
        related.push_back(run_search(variant, {}, 50).stored);
    }
    return related;
}

const std::vector<RelatedProblem>& usual_family()
{
    static const std::vector<RelatedProblem> related = family_like({});
    return related;
}

double mean_score(std::span<const RelatedProblem> related, std::size_t budget, std::size_t jobs = 1)
{
    double sum = 0;
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        sum += run_search({seed}, related, budget, jobs).score / 4;
    }
    return sum;
}

} // namespace

TEST_CASE("a warm start from sparse histories is ahead of a cold one", "[transfer]")
{
    const double inheriting = mean_score(usual_family(), 6);
    CHECK(inheriting > 93);
    CHECK(inheriting > mean_score({}, 6) + 10);
    CHECK(mean_score(usual_family(), 8, 8) > 92);
    CHECK(mean_score(usual_family(), 40) > mean_score({}, 40) - 1);
}

TEST_CASE("related problems help whatever their scale, direction, values and parameters", "[transfer]")
{
    const Variant kind = GENERATE(Variant{.distort = [](double cost) { return 1e-9 * cost; }},
                                  Variant{.objective = "maximize", .distort = [](double cost) { return -1 / cost; }},
                                  Variant{.distort = [](double cost) { return cost - 1.2; }},
                                  Variant{.range = R"([-20.5, 120.5], "step": 3)"}, Variant{.parameters = 5});
    CHECK(mean_score(family_like(kind, 2), 6) > mean_score({}, 6) + 6);
}

TEST_CASE("a related problem that misleads costs a search little", "[transfer]")
{
    const Variant kind = GENERATE(Variant{.distort = [](double cost) { return 1 / cost; }}, Variant{.family = 7});
    CHECK(mean_score(family_like(kind, 1), 50) > mean_score({}, 50) - 3);
}

TEST_CASE("related problems are trusted less where they explain nothing", "[transfer]")
{
    std::vector<RelatedProblem> nonsense = family_like({.family = 7});
    std::size_t gene = 0;
    for (RelatedProblem& stored : nonsense) {
        const std::string& name = k_names[gene++];
        for (results::Reading& reading : stored.readings) {
            reading.cost =
                2 + std::sin(stored.selection.problem.space.searched(reading.configuration).get(name).real() / 5);
        }
    }
    const auto trust_in = [](std::span<const RelatedProblem> related) {
        double sum = 0;
        for (std::uint64_t seed = 1; seed <= 3; ++seed) {
            const RelatedProblem own = run_search({seed}, related, 40).stored;
            const auto family_model = FamilyModel::of(own.selection.problem, "", related);
            sum += knowledge::Predictor(own.selection.problem, *family_model, &own).trust().value() / 3;
        }
        return sum;
    };
    CHECK(trust_in(nonsense) < 0.9);
    CHECK(trust_in(usual_family()) > 0.99);
}

TEST_CASE("what is inherited obeys the fixed parameters", "[transfer]")
{
    const Searched done = run_search({1}, usual_family(), 12, 2, Assignment({{"b", problems::Value(99)}}));
    CHECK(done.origins.front() == ga::Origin::inherited);
    for (const results::Reading& reading : done.stored.readings) {
        CHECK(done.stored.selection.problem.space.searched(reading.configuration).get("b") == problems::Value(99));
    }
}

TEST_CASE("the recommendation follows a baseline that is ruled out, and the nearest configuration to it", "[transfer]")
{
    problems::Problem problem = Variant{1}.problem();
    Assignment baseline;
    for (const std::string& name : k_names) {
        baseline.set(name, problems::Value(0));
    }
    problem.baseline = problem.space.match(baseline).configuration;
    const auto family_model = FamilyModel::of(problem, "", usual_family());
    const Configuration& recommended = family_model->top_configurations().front();
    ga::Tuner tuner(problem, {.seed = 1},
                    {.fixed_parameters = Assignment({{"b", problem.space.searched(recommended).get("b")}}),
                     .needs_baseline = true,
                     .transfer_prior = family_model.get()});
    CHECK(tuner.ask({10}).value().proposal.origin == ga::Origin::baseline);
    CHECK(tuner.ask({9}).value().proposal.origin == ga::Origin::start);
    CHECK(tuner.ask({8}).value().proposal.configuration == recommended);
}

TEST_CASE("a short search of a wide space finds the switch that matters only to its own problem", "[transfer]")
{
    constexpr std::size_t k_switches = 24;
    std::string parameters;
    for (std::size_t index = 0; index < k_switches; ++index) {
        parameters += fmt::format(R"({}"s{}": [false, true])", index == 0 ? "" : ",", index);
    }
    problems::Problem problem = testing::problem_from(R"({"parameters": {)" + parameters + "}}");
    problem.baseline = Configuration{std::vector(k_switches, problem.space.parameters().front().domain.at(0))};
    const auto is_on = [&](const Configuration& configuration, std::size_t slot) {
        return configuration.genes[slot] != problem.baseline->genes[slot];
    };
    RelatedProblem source{{{.name = "source"}, {}, problem, {}}};
    problems::Sampler sampler(problem.space);
    support::Random random(1);
    while (source.readings.size() < 40) {
        const Configuration drawn = sampler.draw(random);
        source.readings.push_back(
            {.configuration = drawn, .cost = (is_on(drawn, 0) ? 1 : 2) * (1 + 0.03 * random.unit())});
    }
    const auto family_model = FamilyModel::of(problem, "", std::span(&source, 1));
    std::size_t found = 0;
    for (std::size_t own = 1; own < k_switches; ++own) {
        ga::Tuner tuner(problem, {.seed = own}, {.transfer_prior = family_model.get()});
        double best = 4;
        for (std::size_t left = 6; left > 0; --left) {
            const ga::Ask ask = tuner.ask({left}).value();
            const Configuration& asked = ask.proposal.configuration;
            const double cost = (is_on(asked, 0) ? 1 : 2) * (is_on(asked, own) ? 1 : 1.7);
            tuner.tell(ask, {{cost}, {}, asked});
            best = std::min(best, cost);
        }
        found += best == 1 ? 1 : 0;
    }
    CHECK(found >= 21);
}

TEST_CASE("nothing is inherited from too few trials, or without a shared parameter", "[transfer]")
{
    const std::vector<RelatedProblem> brief{run_search({9}, {}, knowledge::SourceOptions().fewest_trials - 1).stored};
    CHECK_FALSE(FamilyModel::of(Variant().problem(), "", brief));
    CHECK_FALSE(FamilyModel::of(testing::problem_from(R"({"parameters": {"z": [1, 2]}})"), "", usual_family()));
    CHECK_FALSE(FamilyModel::of(testing::problem_from(R"({"parameters": {"a": ["x", "y"]}})"), "", usual_family()));
}

TEST_CASE("predictions far from any probe are near the truth, and their intervals hold most of it", "[transfer]")
{
    int held = 0;
    double error = 0;
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        const Variant variant{seed};
        const RelatedProblem own = run_search(variant, usual_family(), 6).stored;
        const problems::Problem& problem = own.selection.problem;
        const auto family_model = FamilyModel::of(problem, "", usual_family());
        problems::Sampler sampler(problem.space);
        support::Random random(seed);
        std::vector<Configuration> drawn(40);
        std::generate(drawn.begin(), drawn.end(), [&] { return sampler.draw(random); });
        for (const auto& one : knowledge::Predictor(problem, *family_model, &own).predict(drawn)) {
            const double truth = variant.slowdown(problem.space.searched(one.configuration));
            held += one.value->low <= truth && truth <= one.value->high ? 1 : 0;
            error += std::abs(std::log(one.value->estimate / truth)) / 200;
        }
    }
    CHECK(held > 130);
    CHECK(error < 0.25);
}

TEST_CASE("a new problem resembles the related one that is like it, and the map puts like with like", "[transfer]")
{
    std::vector<RelatedProblem> related = family_like({.deviation = 0.02}, 2);
    for (RelatedProblem& unlike : family_like({.seed = 10, .deviation = 0.02, .family = 7}, 2)) {
        related.push_back(std::move(unlike));
    }
    const RelatedProblem own = run_search({.seed = 1, .deviation = 0.02, .family = 7}, related, 8).stored;
    const auto suggestion = knowledge::suggest({own.selection.problem, "", own, related}, {});
    CHECK(suggestion.sources[0].source.label.starts_with("v11"));
    CHECK(suggestion.sources[0].similarity > knowledge::Suggestion::k_resembles);

    const knowledge::FamilyMap map = knowledge::map_of(related);
    const auto distance = [&](std::size_t a, std::size_t b) {
        return std::hypot(map.places[a].x - map.places[b].x, map.places[a].y - map.places[b].y);
    };
    REQUIRE(map.places.size() == 4);
    CHECK(map.similarity[0][1] > map.similarity[0][2] + 0.2);
    CHECK(std::max(distance(0, 1), distance(2, 3)) < distance(0, 2));
    CHECK(knowledge::map_of({}).places.empty());
}
