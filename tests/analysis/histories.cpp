#include "tests/analysis/histories.hpp"

#include "ga/tuner.hpp"
#include "support/formats/json_field.hpp"
#include "support/text.hpp"
#include "tests/harness/scratch.hpp"

#include <cmath>

namespace lamarck::testing {

TrialHistory::TrialHistory(const std::string& parameters, const std::string& rest)
    : m_problem(problem_from(R"({"deterministic": true, "parameters": {)" + parameters + "}" +
                             (rest.empty() ? "" : ", " + rest) + "}"))
{
}

void TrialHistory::record(const problems::Configuration& configuration, double cost,
                          std::optional<std::size_t> population)
{
    const bool works = std::isfinite(cost);
    m_readings.push_back({results::TrialKey{std::ssize(m_readings) + 1}, m_searches.back().key, configuration,
                          works ? problems::Status::ok : problems::Status::build_failed,
                          works ? std::optional(cost) : std::nullopt, 1, population});
}

void TrialHistory::search(const CostOf& cost_of, const SearchOptions& options)
{
    const ga::Settings settings{options.strategy, options.seed, options.populations};
    m_searches.push_back({.key = results::SearchKey{std::ssize(m_searches) + 1}, .plan = {settings}});
    ga::Tuner tuner(m_problem, settings);
    support::Random noise(options.seed, 77);
    for (std::size_t spent = 0; spent < options.budget; ++spent) {
        const auto ask = tuner.ask({options.budget - spent, false});
        if (!ask) {
            return;
        }
        const problems::Configuration& configuration = ask->proposal.configuration;
        const double cost = cost_of(space().searched(configuration)) * std::exp(options.noise * noise.normal());
        ga::Result result{.inherited = configuration};
        if (std::isfinite(cost)) {
            result.costs = {cost};
        }
        tuner.tell(*ask, result);
        record(configuration, cost, ask->proposal.population);
    }
}

void TrialHistory::add(const problems::Assignment& values, double cost, const problems::Assignment& fixed_parameters)
{
    if (m_searches.empty() || m_searches.back().plan.fixed_parameters != problems::FixedParameters(fixed_parameters)) {
        m_searches.push_back({.key = results::SearchKey{std::ssize(m_searches) + 1}});
        m_searches.back().plan.fixed_parameters = fixed_parameters;
    }
    record(space().match(values).configuration.value(), cost, std::nullopt);
}

analysis::Findings TrialHistory::findings(std::uint64_t seed) const
{
    return analysis::analyze(evidence(), m_problem.goal.objective.direction, analysis::k_default_classes, seed);
}

std::string numbered_parameters(std::size_t count, const std::string& domain)
{
    std::vector<std::string> members;
    members.reserve(count);
    for (std::size_t index = 0; index < count; ++index) {
        members.push_back("\"p" + std::to_string(index) + "\": " + domain);
    }
    return support::join(members, ", ");
}

problems::Assignment values_of(std::string_view json)
{
    return problems::Assignment::from_json(support::JsonField(support::parse_json(json, "values")));
}

} // namespace lamarck::testing
