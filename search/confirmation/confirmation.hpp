#pragma once

#include "search/dispatch/dispatcher.hpp"

namespace lamarck::search {

struct ConfirmationOptions {
    int fresh_runs = 2;                      ///< Of the winner, before it is reduced.
    double negligible = 0.01;                ///< The share that a reduction may lose beyond the noise,
    double most_forgiven = 0.1;              ///< and at most with it.
    int most_races = 3;                      ///< Further ones follow only if all finalists fail.
    double share_for_proof = 0.2;            ///< Of the search's time, for an undecided race beyond its usual rounds.
    std::size_t runs_for_contributions = 36; ///< They are shared among the changes of the winner,
    std::size_t fewest_turns = 2;            ///< but each is left out at least this often,
    std::size_t most_turns = 5;              ///< and at most this often.
};

/// What the steps after the last proposal work with. Each of them throws Stopped if the search is broken off.
struct Confirmation {
    Study& study;
    Dispatcher& dispatcher;
    const results::Reader& reader;
    const problems::Problem& problem;
    problems::Protocol protocol;
    double correction = 1; ///< What turns a cost that is measured now into a ranked one.
    ConfirmationOptions options;

    double reserved_seconds = 0; ///< The end of the time limit, which the reduction leaves to the race.
    double search_seconds = 0;   ///< The screening and a longer race may each take a share of it.

    bool has_time_for(std::size_t evaluations) const
    {
        const std::size_t waves = (evaluations + study.search().plan.jobs - 1) / study.search().plan.jobs;
        return dispatcher.seconds_left() - reserved_seconds >=
               static_cast<double>(waves) * dispatcher.policy().usual_evaluation();
    }

    /// As many of the `wanted` builds beside the trials as the limits allow, if `later` evaluations follow them one
    /// by one.
    std::size_t affordable_builds(std::size_t wanted, std::size_t later = 0) const
    {
        std::size_t count = std::min(wanted, dispatcher.extra_builds_left());
        while (count > 0 && !has_time_for(count + later * study.search().plan.jobs)) {
            --count;
        }
        return count;
    }

    /// What the search's fixed parameters leave of the problem's.
    const problems::Space& space() const { return study.tuner().space(); }
};

} // namespace lamarck::search
