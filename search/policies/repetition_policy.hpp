#pragma once

#include "problems/problem.hpp"
#include "results/reader.hpp"
#include "search/job.hpp"
#include "search/policies/observation_policy.hpp"

#include <deque>

namespace lamarck::search {

struct RepetitionOptions {
    int contender_runs = 3;                ///< At most, for a configuration that may be the best.
    std::size_t remembered = 15;           ///< Evaluations from which noise and cold penalty are estimated.
    double assumed_noise = 0.05;           ///< Until it has been measured.
    double noticeable_cold_penalty = 0.05; ///< A smaller one is ignored.
    double hanging_factor = 10;            ///< What has worked before hangs at this multiple of the longest run,
    double longest_stall_seconds = 10;     ///< plus this.
    double hurried_factor = 1.3;           ///< Against the clock, the default cutoff is this multiple of the best run,
    double hurried_noise_factor = 4;       ///< plus this many times the noise.
};

/// Learns from the results so far how much measuring a job deserves: what is best, how noisy runs are, and whether a
/// first run is slower than the next.
class RepetitionPolicy {
public:
    /// Problem and procedure must outlive the repetition policy. Where fixed parameters leave only `narrowed`, nothing
    /// outside it sets the run plan.
    RepetitionPolicy(const problems::Problem& problem, const problems::Procedure& procedure,
                     std::optional<problems::Space> narrowed = std::nullopt);

    /// Learns what is stored.
    void recall(const results::Reader& reader, results::RevisionKey revision);
    void learn(const problems::Configuration& configuration, results::Purpose purpose,
               const problems::Outcome& outcome);

    evaluator::RunPlan plan_for(const Job& job) const;

    /// From now on, no earlier build that could not be observed is used.
    void renew_build_scope();

    /// The machine's speed has changed, so that the best result so far is no measure for the next.
    void forget_best() { m_best.reset(); }

    /// The relative spread of runs.
    double noise() const;

    /// About how long it takes to measure a trial again whose run takes that long.
    double repeat_seconds(double run_seconds) const;

    /// About how long one round of the final confirmation takes, in which the baseline and that many finalists run.
    double round_seconds(int finalists) const;

    /// About how long it takes before that to build them as the user would, where the search has built more quickly.
    double rebuild_seconds(int finalists) const;

    /// Seconds limit the search, so a run is cut short as soon as it cannot win.
    void hurry() { m_is_hurried = true; }

    /// Slow results are wanted too, so only a cutoff that the problem states ends a run.
    void let_slow_runs_finish() { m_wants_slow_runs = true; }

    /// The median of the latest new trials that worked, with all their stages. 0 if none has.
    double usual_evaluation() const;

    /// Of those that worked, with all their stages. 0 if none has.
    double longest_evaluation() const { return m_longest_evaluation; }

private:
    struct Best {
        double cost = 0;
        double seconds = 0;
        double time = 0;
    };

    double cold_penalty() const;

    RepetitionOptions m_options;
    const problems::Problem& m_problem;
    const problems::Protocol& m_protocol;
    std::optional<problems::Space> m_narrowed;
    ObservationPolicy m_observation;
    std::uint64_t m_build_scope = 0;
    std::optional<Best> m_best;
    double m_baseline_seconds = 0;
    double m_finalist_seconds = 0; ///< Of the latest best, also once that is forgotten.
    double m_longest_run = 0;
    double m_longest_evaluation = 0;
    std::optional<double> m_least_beside; ///< The time of the stages that no cache saves.
    bool m_is_hurried = false;
    bool m_is_baseline_rebuilt = false;
    bool m_wants_slow_runs = false;
    bool m_has_seen_cached = false;   ///< A configuration has been evaluated again.
    std::deque<double> m_evaluations; ///< The seconds of the latest ones.
    std::deque<double> m_rebuilds;
    std::deque<double> m_spreads;        ///< Of the latest evaluations with several runs.
    std::deque<double> m_cold_penalties; ///< How much worse their first run was.
};

} // namespace lamarck::search
