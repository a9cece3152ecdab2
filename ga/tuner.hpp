#pragma once

#include "ga/strategy/strategy.hpp"
#include "ga/sweep/sweep_order.hpp"
#include "problems/fixing/fixed_parameters.hpp"
#include "problems/problem.hpp"

#include <array>
#include <deque>

namespace lamarck::ga {

struct Ask {
    TrialId trial = 0;
    Proposal proposal;

    bool is_repeat() const { return proposal.origin == Origin::repeat; }
};

/// Where a search starts, and what it must keep fixed. The values must have passed problems::find_conflict.
struct TunerOptions {
    problems::FixedParameters fixed_parameters; ///< Every proposal and the winner obey them.
    std::vector<problems::Assignment> starts;   ///< The first proposals have these values.
    bool needs_baseline = true;                 ///< As a reference, even where it breaks the fixed parameters.
    bool skips_baseline = false;

    /// It must outlive the tuner. Only `guided` uses it, and only for the first objective.
    const TransferPrior* transfer_prior = nullptr;
};

/// Ask and tell, for any strategy. Any number of asks may be in flight, and they may be told in any order.
/// The baseline comes first, then the starts, and no configuration comes twice except as a deliberate repeat.
///
/// With two objectives, three strategies take turns and share all results: one for each objective, and one for their
/// sum, so that both ends of the Pareto front and its middle are searched.
class Tuner {
public:
    /// The problem must outlive the tuner.
    Tuner(const problems::Problem& problem, const Settings& settings, const TunerOptions& options = {});
    Tuner(const Tuner&) = delete;
    Tuner& operator=(const Tuner&) = delete;

    /// Nothing if a result in flight is needed first. Nothing with none in flight means that the space is used up.
    /// Throws InputError if the space has no valid configuration.
    std::optional<Ask> ask(const RemainingBudget& remaining);

    void tell(const Ask& ask, const Result& result);

    /// Learns a result that was not asked for. `again` names the trial if its configuration was adopted before.
    TrialId adopt(const problems::Configuration& asked, const Result& result, bool is_foreign,
                  std::optional<TrialId> again = std::nullopt);

    /// The best by the evidence so far, among the trials that are not foreign.
    std::optional<TrialId> winner() const;

    /// What the fixed parameters leave of the problem's space. Strategies work in it, and learn of no trial outside it.
    const problems::Space& space() const { return m_narrowed ? *m_narrowed : m_problem.space; }
    bool obeys_fixed_parameters(const problems::Configuration& configuration) const;

    const History& history() const { return m_subsearches.front().history; }

    /// Once the space is used up: true if every valid configuration was looked at, false if no new one was found.
    bool is_proven_exhausted() const { return m_sampler.is_proven_exhausted(); }

    /// In a sweep: how many of its configurations are still to be asked for. It counts them anew.
    std::size_t sweep_left() const { return m_order ? m_order->left(history()) : 0; }

private:
    /// A strategy with its own view of the costs. All subsearches number the trials alike.
    struct Subsearch {
        Settings settings;
        History history{};
        std::unique_ptr<Strategy> strategy;
    };

    Ask accept(Proposal proposal);
    Result result_for(std::size_t subsearch, Result result);

    const problems::Problem& m_problem;
    std::optional<problems::Space> m_narrowed;
    problems::Sampler m_sampler;
    std::deque<Proposal> m_initial; ///< The baseline and the starts.
    std::optional<SweepOrder> m_order;
    std::deque<Subsearch> m_subsearches;
    std::size_t m_turn = 0;
    std::optional<std::array<double, 2>> m_units; ///< The size of each objective in the first result.
};

/// What an outcome of `asked` means to a search.
Result result_of(const problems::Problem& problem, const problems::Configuration& asked,
                 const problems::Outcome& outcome);

} // namespace lamarck::ga
