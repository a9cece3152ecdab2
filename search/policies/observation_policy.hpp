#pragma once

#include "problems/problem.hpp"
#include "search/job.hpp"

#include <set>

namespace lamarck::search {

struct ObservationOptions {
    double share_of_time = 0.05;     ///< Traced runs may take this much of the search,
    std::size_t most_short_runs = 8; ///< and beyond that there may be this many
    double short_run_seconds = 1;    ///< that are shorter than this.
};

/// Chooses the evaluations in which the measured stage gets a traced run. Timed runs are never traced, so each such run
/// comes on top, and is worth it only where a value that no traced run has had may lead to other files.
class ObservationPolicy {
public:
    /// Both must outlive the policy.
    ObservationPolicy(const problems::Problem& problem, const problems::Procedure& procedure);

    /// Sets `is_observed` and `used_names`.
    void apply(const Job& job, evaluator::RunPlan& run_plan) const;
    /// What an earlier search has stored.
    void recall(std::vector<std::string> used_names);
    void learn(const problems::Configuration& configuration, const problems::Outcome& outcome);

private:
    bool wants(const Job& job) const;

    ObservationOptions m_options;
    const problems::Problem& m_problem;
    bool m_may_warm_up; ///< Unless the problem asks for no warm-up, and so for as few runs as can be.
    std::set<std::string, std::less<>> m_given; ///< The options that the measured stage's command and files mention.
    std::set<std::pair<std::string, std::string>> m_seen_values;
    std::shared_ptr<const std::vector<std::string>> m_used_names;
    std::optional<support::Digest> m_first_inputs; ///< Of the names of the files in the first observation.
    bool m_do_inputs_vary = false;
    bool m_is_free = false; ///< The observed run was the measurement.
    bool m_is_futile = false;
    std::size_t m_observations = 0;
    double m_last_seconds = 0;
    double m_observing_seconds = 0;
    double m_all_seconds = 0;
};

} // namespace lamarck::search
