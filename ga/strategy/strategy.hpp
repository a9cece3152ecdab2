#pragma once

#include "ga/strategy/history.hpp"
#include "ga/strategy/settings.hpp"
#include "ga/strategy/transfer_prior.hpp"
#include "problems/space/sampler.hpp"

#include <memory>

namespace lamarck::ga {

enum class Origin : std::uint8_t { baseline, random, offspring, repeat, reduction, start, inherited };

/// In the order of the enumeration.
const std::vector<std::string>& origin_names();

/// A configuration to evaluate, and where it came from.
struct Proposal {
    problems::Configuration configuration;
    Origin origin = Origin::random;
    std::size_t population = 0;
    std::size_t generation = 0;
    std::vector<TrialId> parents;
};

/// What is left of the budget.
struct RemainingBudget {
    std::optional<std::size_t> left; ///< Including this ask. Nothing if only time limits the search.
    bool may_repeat = true;          ///< At the price of a new configuration. False where the evaluator repeats.
    bool is_timed = false;           ///< Seconds limit the search, so a quick evaluation is worth more than a slow one.
};

/// What a strategy works with. All of it outlives the strategy.
struct Context {
    const problems::Space& space;
    const Settings& settings;
    const History& history;
    problems::Sampler& sampler;
    bool is_deterministic = false; ///< If so, nothing may be repeated.
    std::optional<problems::Configuration> baseline;
    const TransferPrior* transfer_prior = nullptr;

    /// A valid configuration from the start distribution that the history does not know; nothing if none is left.
    std::optional<problems::Configuration> draw_new(support::Random& random) const;
};

/// Chooses what to evaluate. What it does depends only on the seed and on the sequence of calls, which is what lets
/// an interrupted search be replayed.
class Strategy {
public:
    virtual ~Strategy() = default;

    /// A configuration that the history does not know, which becomes trial `history.next_id()`; or, with the origin
    /// `repeat`, one that it knows. Nothing if the strategy needs a pending result first, or has nothing left.
    virtual std::optional<Proposal> propose(const RemainingBudget& remaining) = 0;

    /// Called for every result, in any order, after the history has recorded it. Results of the baseline and of earlier
    /// searches come without having been proposed.
    virtual void learn(TrialId trial, const problems::Configuration& asked, const Result& result) = 0;

    /// The best working trial that is not foreign, where the strategy knows better than History::best.
    /// Asked after every result, so it must be cheap.
    virtual std::optional<TrialId> winner() const { return std::nullopt; }
};

} // namespace lamarck::ga
