#pragma once

#include "evaluator/problem/resolved_problem.hpp"
#include "results/writer.hpp"
#include "search/campaign/campaign.hpp"
#include "search/campaign/usage.hpp"

namespace lamarck::search {

/// Gives the problems of a campaign their turns. Those that are due go in order. If something is left after the last,
/// those that could use more are due again. Who is due is stored, so a kill at any point loses no turn.
class CampaignScheduler {
public:
    struct Terms {
        std::optional<evaluator::ResolvedProblem> first; ///< The first that is due, if it has just been examined.
        std::optional<std::size_t> only;                 ///< No other part gets a turn.
        std::optional<results::Allowance> own;           ///< That part's limits, in place of its share.
        bool is_insistent = false;                       ///< The user has given one search new limits, however small.
    };

    /// The writer must outlive the rota.
    CampaignScheduler(results::Writer& writer, results::Campaign campaign, SearchContext context);

    const results::Campaign& campaign() const { return m_campaign; }

    /// Makes due again what has failed, and with new limits also what can use them. Stores nothing.
    Terms renew(const results::Allowance& limits, std::optional<std::size_t> only);

    CampaignSummary run(Terms terms);

private:
    bool is_alone() const { return m_terms.only || m_campaign.parts.size() == 1; }
    std::optional<std::size_t> next_due() const;
    void give_turn(std::size_t position);
    void give_own_turn(std::size_t position);
    void search(std::size_t position, const CampaignUsage& usage, const Share& share);
    SearchSummary begin(results::Part& part, const evaluator::ResolvedProblem& resolved, const Share& share);
    SearchSummary go_on(results::Part& part, results::Search search, const evaluator::ResolvedProblem& resolved,
                        const Share& share);
    SearchSummary run_noting_faults(results::Part& part, const results::Search& search,
                                    const evaluator::ResolvedProblem& resolved);
    void end_turn(std::size_t position);
    void store();
    CampaignSummary conclusion() const;

    results::Writer& m_writer;
    results::Campaign m_campaign;
    SearchContext m_context;
    Terms m_terms;
    std::vector<std::optional<SearchSummary>> m_conclusions; ///< Of the turns in this process.
    std::optional<results::StopReason> m_halt;
    bool m_has_gained_trials = true; ///< In this round. One that gains none is the last.
};

} // namespace lamarck::search
