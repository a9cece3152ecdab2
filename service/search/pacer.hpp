#pragma once

#include "problems/problem.hpp"
#include "results/reader.hpp"
#include "service/answerers/answerer.hpp"
#include "service/search/observation_policy.hpp"

#include <deque>

namespace lamarck::service {

/// Learns from the results so far how much measuring a job deserves: what is best, how noisy runs are, whether a first
/// run is slower than the next, and what the baseline printed.
class Pacer {
public:
    /// All three must outlive the pacer. Where pins leave only `narrowed`, nothing outside it sets the pace.
    Pacer(const problems::Problem& problem, const problems::Procedure& procedure,
          const problems::Space* narrowed = nullptr);

    /// Learns what is stored.
    void recall(const results::Reader& reader, results::RevisionKey revision);
    void learn(const problems::Configuration& configuration, results::Purpose purpose,
               const problems::Outcome& outcome);

    evaluator::Pace pace_for(const Job& job) const;

    /// From now on, no earlier build that could not be observed is used.
    void renew_build_scope();

    /// Output is to be compared, and the baseline has not given it yet.
    bool lacks_reference() const { return m_protocol.output && !m_reference; }

    /// The relative spread of runs.
    double noise() const;

    /// About how long the runs of the final confirmation will take.
    double confirmation_seconds() const;

    /// Of those that worked, with all their stages. 0 if none has.
    double longest_evaluation() const { return m_longest_evaluation; }

private:
    struct Best {
        double cost = 0;
        double seconds = 0;
        double time = 0;
    };

    double chill() const;

    const problems::Problem& m_problem;
    const problems::Protocol& m_protocol;
    const problems::Space* m_narrowed;
    ObservationPolicy m_observation;
    std::uint64_t m_build_scope = 0;
    std::optional<Best> m_best;
    double m_baseline_seconds = 0;
    double m_longest_run = 0;
    double m_longest_evaluation = 0;
    std::optional<double> m_least_beside; ///< The time of the stages that no cache saves.
    std::deque<double> m_spreads;         ///< Of the latest evaluations with several runs.
    std::deque<double> m_chills;          ///< How much worse their first run was.
    std::shared_ptr<const std::string> m_reference;
};

} // namespace lamarck::service
