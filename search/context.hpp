#pragma once

#include "problems/problem.hpp"
#include "search/job.hpp"
#include "support/flag.hpp"

namespace lamarck::search {

/// Where a running search stands.
struct Progress {
    std::size_t trials = 0;
    std::size_t failures = 0;
    std::optional<std::size_t> budget;
    double seconds = 0;
    std::optional<double> seconds_left; ///< An estimate, unless the time limit comes first.
    std::optional<double> best;         ///< The objective's value.
    std::optional<double> speedup;      ///< Over the baseline.
};

/// Is told how a search goes, on the thread that runs it.
class Listener {
public:
    virtual ~Listener() = default;

    virtual void on_start(const problems::Problem& /*problem*/, const results::Search& /*search*/) {}
    /// Something that the user should know.
    virtual void on_note(const std::string& /*text*/) {}
    virtual void on_result(const StoredResult& /*stored*/, bool /*is_new_best*/, const Progress& /*progress*/) {}
    /// About once a second while no result comes.
    virtual void on_tick(const Progress& /*progress*/) {}
};

/// The surroundings of a search, which must outlive it.
struct SearchContext {
    Listener& listener;
    const support::Flag& interrupt;                     ///< Raising it ends the search at once.
    problems::AnomalyCounter count_anomalies = nullptr; ///< Needed where a metric counts them.
    bool are_others_waiting = false;                    ///< Other problems could use what this one wastes.
};

} // namespace lamarck::search
