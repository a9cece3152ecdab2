#pragma once

#include "search/campaign/tune.hpp"

namespace lamarck::search {

/// Shares are of the search's limits: of whichever runs out first.
struct ProxyOptions {
    double unverified_share = 0.12;       ///< What the proxies get before real results have agreed with theirs,
    std::size_t fewest_trials = 20;       ///< unless that gives fewer trials than this.
    double largest_share = 0.5;           ///< What all proxies get at most.
    std::size_t enough_trials = 60;       ///< The cheapest proxy has shown what it can after this many,
    std::size_t enough_later_trials = 25; ///< and the next after this many.
    std::size_t fewest_later_trials = 6;  ///< A proxy that cannot afford this many is left out.
    double least_saving = 1.5;            ///< A proxy must be this many times cheaper than the real problem.
    double clear_regret = 0.1;   ///< The proxies tell two configurations apart if their regrets differ by this,
    double clear_reversal = 0.2; ///< and are contradicted if the worse one is really better by this share.
};

/// How searches are run: by lamarck's own workers, or by the caller of ask-tell.
struct SearchRunner {
    std::function<evaluator::ResolvedProblem(problems::Definition)> resolve;
    std::function<SearchSummary(const results::Search&, const evaluator::ResolvedProblem&)> run;
};

/// Runs a new search. If its problem has proxies, they get searches of their own first, from which it inherits, and
/// which count against its limits. A proxy is given up if it saves too little, or if the real results contradict it.
SearchSummary run_with_proxies(results::Writer& writer, results::Search search,
                               const evaluator::ResolvedProblem& resolved, const SearchRunner& runner,
                               Listener& listener, const ProxyOptions& options = {});

} // namespace lamarck::search
