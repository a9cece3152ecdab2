#include "ga/tuner.hpp"

#include "ga/seeds.hpp"
#include "ga/strategy_factory.hpp"

#include <cmath>

namespace lamarck::ga {
using problems::Configuration;
namespace {

constexpr std::uint64_t k_seeds_between_subsearches = 0x1000'0000'0000;

double size_of(double cost)
{
    return cost == 0 ? 1 : std::abs(cost);
}

} // namespace

Tuner::Tuner(const problems::Problem& problem, const Settings& settings, const TunerOptions& options)
    : m_problem(problem), m_narrowed(options.fixed_parameters.empty()
                                         ? std::nullopt
                                         : std::optional(problems::narrowed(problem.space, options.fixed_parameters))),
      m_sampler(space())
{
    if (problem.baseline && !options.skips_baseline &&
        (options.needs_baseline || obeys_fixed_parameters(*problem.baseline))) {
        m_initial.push_back({*problem.baseline, Origin::baseline});
    }
    for (Configuration& seed : seeds_from(options.starts, space(), problem.baseline, settings)) {
        m_initial.push_back({std::move(seed), Origin::start});
    }
    for (std::uint64_t index = 0; index < (problem.goal.second ? 3 : 1); ++index) {
        Subsearch& subsearch = m_subsearches.emplace_back(Subsearch{settings});
        subsearch.settings.seed += index * k_seeds_between_subsearches;
        subsearch.strategy =
            make_strategy({space(), subsearch.settings, subsearch.history, m_sampler, problem.is_deterministic,
                           problem.baseline, index == 0 ? options.transfer_prior : nullptr});
    }
    if (settings.sweep) {
        m_order.emplace(problem, *settings.sweep);
    }
}

std::optional<Ask> Tuner::ask(const RemainingBudget& remaining)
{
    while (!m_initial.empty()) {
        Proposal initial = std::move(m_initial.front());
        m_initial.pop_front();
        if (!history().knows(initial.configuration)) {
            // Strategies assign results that they did not propose to populations by the same rule.
            initial.population =
                initial.origin == Origin::start ? history().next_id() % m_subsearches.front().settings.populations : 0;
            return accept(std::move(initial));
        }
    }
    if (m_order) {
        auto next = m_order->next(history());
        return next ? std::optional(accept({std::move(*next), Origin::random})) : std::nullopt;
    }
    for (std::size_t tried = 0; tried < m_subsearches.size(); ++tried) {
        if (auto proposal = m_subsearches[m_turn++ % m_subsearches.size()].strategy->propose(remaining)) {
            return accept(std::move(*proposal));
        }
    }
    return std::nullopt;
}

void Tuner::tell(const Ask& ask, const Result& result)
{
    adopt(ask.proposal.configuration, result, false, ask.trial);
}

TrialId Tuner::adopt(const Configuration& asked, const Result& result, bool is_foreign, std::optional<TrialId> again)
{
    const TrialId trial = again.value_or(history().next_id());
    const bool is_inside = obeys_fixed_parameters(asked);
    is_foreign = is_foreign || !is_inside;
    for (std::size_t index = 0; index < m_subsearches.size(); ++index) {
        Subsearch& subsearch = m_subsearches[index];
        if (!again) {
            subsearch.history.add(asked, is_foreign);
        } else if (!is_foreign) {
            subsearch.history.make_own(trial);
        }
        Result seen = result_for(index, result);
        if (m_narrowed && seen.inherited != asked) {
            // Repairs lead neither out of the fixed parameters, nor into them from a trial that the strategies do not
            // know.
            seen.inherited = is_inside ? space().inherit(asked, space().searched(seen.inherited)) : asked;
        }
        subsearch.history.record(trial, asked, seen);
        if (is_inside) {
            subsearch.strategy->learn(trial, asked, seen);
        }
    }
    return trial;
}

bool Tuner::obeys_fixed_parameters(const Configuration& configuration) const
{
    return !m_narrowed || problems::lies_in(*m_narrowed, configuration);
}

std::optional<TrialId> Tuner::winner() const
{
    const auto chosen = m_subsearches.front().strategy->winner();
    return chosen ? chosen : history().best();
}

Ask Tuner::accept(Proposal proposal)
{
    const bool is_repeat = proposal.origin == Origin::repeat;
    const TrialId trial = is_repeat ? history().find(proposal.configuration).value() : history().next_id();
    for (Subsearch& subsearch : m_subsearches) {
        if (is_repeat) {
            subsearch.history.make_own(trial);
        } else {
            subsearch.history.add(proposal.configuration, !obeys_fixed_parameters(proposal.configuration));
        }
    }
    return {trial, std::move(proposal)};
}

Result Tuner::result_for(std::size_t subsearch, Result result)
{
    if (subsearch == 0) {
        return result;
    }
    result.lower_bound.reset();
    if (!m_units && result.is_ok()) {
        m_units = {size_of(result.costs.front()), size_of(result.second_costs.at(0))};
    }
    for (std::size_t i = 0; i < result.costs.size(); ++i) {
        const double second = result.second_costs.at(i);
        result.costs[i] = subsearch == 1 ? second : result.costs[i] / (*m_units)[0] + second / (*m_units)[1];
    }
    return result;
}

Result result_of(const problems::Problem& problem, const Configuration& asked, const problems::Outcome& outcome)
{
    Result result{.inherited = problem.space.inherit(asked, outcome.repairs), .seconds = outcome.seconds};
    const problems::Assignment options = problem.goal_options(asked);
    std::vector<double> costs = problem.goal.costs(outcome.samples, options);
    if (outcome.is_ok()) {
        result.costs = std::move(costs);
        result.second_costs =
            problem.goal.second ? problem.goal.second->costs(outcome.samples, options) : result.second_costs;
    } else if (outcome.status == problems::Status::timeout && !costs.empty()) {
        result.lower_bound = costs.back();
    }
    return result;
}

} // namespace lamarck::ga
