#pragma once

#include "ga/tuner.hpp"
#include "results/reader.hpp"
#include "search/study/duplicates.hpp"

#include <deque>

namespace lamarck::search {

/// A tuner, with what ties it to the database: the keys of its trials, and the use of its budget.
class Mind {
public:
    /// Learns what other searches of the revision have measured. Then it replays the search's own asks and tells from
    /// the seed, so that it stands exactly where it stood. Where the replay takes another course or too long, or costs
    /// have been corrected for drift, it learns those results as it learnt the others. Problem, twins and transfer
    /// prior must outlive it.
    static std::unique_ptr<Mind> restore(const results::Reader& reader, const results::Search& search,
                                         const problems::Problem& problem, Twins& twins,
                                         const ga::TransferPrior* transfer_prior);

    Mind(const problems::Problem& problem, const results::Search& search, std::size_t adopted,
         const ga::TransferPrior* transfer_prior);

    /// What was in flight when the search was interrupted comes first. Nothing once the budget is spent, and as
    /// ga::Tuner::ask.
    std::optional<ga::Ask> ask();
    void tell(const ga::Ask& ask, const ga::Result& result) { m_tuner.tell(ask, result); }

    /// Learns a trial of this search that the tuner did not ask for. It counts against the budget.
    void count_extra(results::TrialKey key, const problems::Configuration& asked, const ga::Result& result);

    /// Gives a trial its key once it is stored.
    void name(ga::TrialId trial, results::TrialKey key);
    results::TrialKey key_of(ga::TrialId trial) const { return m_keys.at(trial); }

    const ga::Tuner& tuner() const { return m_tuner; }
    std::uint64_t asks() const { return m_asks; }
    std::size_t inherited() const { return m_inherited; } ///< Trials of other searches.
    /// The end of the budget may be kept for reducing the winner.
    bool is_spent() const { return m_budget && m_spent + m_reserve >= *m_budget; }
    bool has_room_for(std::size_t trials) const { return !m_budget || m_spent + trials <= *m_budget; }

private:
    std::optional<ga::Ask> ask_tuner();
    void adopt(const results::Evaluation& evaluation, bool is_foreign, Twins& twins);
    void learn(results::TrialKey key, const problems::Configuration& asked, const ga::Result& result, bool is_foreign);
    bool replay(const results::Evaluation& evaluation);

    const problems::Problem& m_problem;
    std::optional<std::size_t> m_budget;
    bool m_may_repeat;
    std::size_t m_reserve;
    ga::Tuner m_tuner;
    std::vector<results::TrialKey> m_keys;
    std::deque<ga::Ask> m_unanswered;
    std::uint64_t m_asks = 0;
    std::size_t m_spent = 0;
    std::size_t m_inherited = 0;
};

} // namespace lamarck::search
