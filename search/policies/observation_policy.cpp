#include "search/policies/observation_policy.hpp"

#include <cmath>

namespace lamarck::search {
using results::Purpose;
namespace {

constexpr double k_rounding_seconds = 1e-9;

} // namespace

ObservationPolicy::ObservationPolicy(const problems::Problem& problem, const problems::Procedure& procedure)
    : m_problem(problem), m_may_warm_up(procedure.protocol.warmups != 0)
{
    if (procedure.stages.empty()) {
        return;
    }
    // Where threads run and which pages they get cannot choose a file.
    problems::Stage stage = procedure.stages.back();
    stage.placement.reset();
    stage.huge_pages.reset();
    for (const problems::Template* text : stage.templates()) {
        for (const problems::Template::Part& part : text->parts()) {
            if (part.kind != problems::Template::Part::Kind::literal) {
                m_given.insert(part.text);
            }
        }
    }
}

void ObservationPolicy::apply(const Job& job, evaluator::RunPlan& run_plan) const
{
    run_plan.used_names = m_used_names;
    run_plan.is_observed =
        job.purpose != Purpose::identification && job.purpose != Purpose::drift && !m_is_futile && wants(job);
}

bool ObservationPolicy::wants(const Job& job) const
{
    if (m_observations == 0) {
        return true;
    }
    const bool is_affordable =
        m_is_free || job.purpose == Purpose::confirmation ||
        m_observing_seconds + m_last_seconds < m_options.share_of_time * m_all_seconds ||
        (m_may_warm_up && m_observations < m_options.most_short_runs && m_last_seconds < m_options.short_run_seconds);
    for (const auto& [name, value] : m_problem.space.options(job.configuration)) {
        // The second observation shows whether a number chooses a file, as in `mesh{size}.dat`.
        const bool may_choose = m_given.contains(name) && (value.is_text() || m_do_inputs_vary || m_observations == 1);
        if ((is_affordable || may_choose) && !m_seen_values.contains({name, value.str()})) {
            return true;
        }
    }
    return false;
}

void ObservationPolicy::recall(std::vector<std::string> used_names)
{
    m_used_names = std::make_shared<const std::vector<std::string>>(std::move(used_names));
}

void ObservationPolicy::learn(const problems::Configuration& configuration, const problems::Outcome& outcome)
{
    m_all_seconds += outcome.seconds;
    if (!outcome.observation) {
        return;
    }
    const problems::Outcome::Observation& seen = *outcome.observation;
    m_observing_seconds += m_last_seconds = seen.seconds;
    m_is_futile = m_is_futile || !seen.names;
    // A run that fails may not have got to its inputs.
    if (!outcome.is_ok() || !seen.names) {
        return;
    }
    ++m_observations;
    m_is_free = m_problem.is_deterministic && std::abs(outcome.run_seconds - seen.seconds) < k_rounding_seconds;
    m_used_names = m_used_names ? m_used_names : std::make_shared<const std::vector<std::string>>(*seen.names);
    m_do_inputs_vary = m_do_inputs_vary || m_first_inputs.value_or(seen.inputs) != seen.inputs;
    m_first_inputs = m_first_inputs.value_or(seen.inputs);
    for (const auto& [name, value] : m_problem.space.options(configuration)) {
        m_seen_values.emplace(name, value.str());
    }
}

} // namespace lamarck::search
