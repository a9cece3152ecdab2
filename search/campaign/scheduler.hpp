#pragma once

#include "evaluator/problem/resolved_problem.hpp"
#include "results/writer.hpp"
#include "search/campaign/campaign.hpp"
#include "search/campaign/usage.hpp"

namespace lamarck::search {

/// Gives the problems of a campaign their turns. Those that are due go in order. If something is left after the last,
/// those that could use more are due again. Who is due is stored, so a kill at any point loses no turn.
class Rota {
public:
    struct Terms {
        std::optional<evaluator::Subject> first; ///< The first that is due, if it has just been examined.
        std::optional<std::size_t> only;         ///< No other part gets a turn.
        std::optional<results::Allowance> own;   ///< That part's limits, in place of its share.
        bool is_insistent = false;               ///< The user has given one search new limits, however small.
    };

    /// The writer must outlive the rota.
    Rota(results::Writer& writer, results::Campaign campaign, Audience audience);

    const results::Campaign& campaign() const { return m_campaign; }

    /// Makes due again what has failed, and with new limits also what can use them. Stores nothing.
    Terms renew(const results::Allowance& limits, std::optional<std::size_t> only);

    CampaignConclusion run(Terms terms);

private:
    bool is_alone() const { return m_terms.only || m_campaign.parts.size() == 1; }
    std::optional<std::size_t> next_due() const;
    void give_turn(std::size_t position);
    void give_own_turn(std::size_t position);
    void search(std::size_t position, const Books& books, const Share& share);
    Conclusion begin(results::Part& part, const evaluator::Subject& subject, const Share& share);
    Conclusion go_on(results::Part& part, results::Search search, const evaluator::Subject& subject,
                     const Share& share);
    Conclusion run_noting_faults(results::Part& part, const results::Search& search, const evaluator::Subject& subject);
    void end_turn(std::size_t position);
    void store();
    CampaignConclusion conclusion() const;

    results::Writer& m_writer;
    results::Campaign m_campaign;
    Audience m_audience;
    Terms m_terms;
    std::vector<std::optional<Conclusion>> m_conclusions; ///< Of the turns in this process.
    std::optional<results::Ending> m_halt;
    bool m_has_gained_trials = true; ///< In this round. One that gains none is the last.
};

} // namespace lamarck::search
