#pragma once

#include "evaluator/problem/resolved_problem.hpp"
#include "results/writer.hpp"
#include "search/campaign/campaign.hpp"
#include "search/campaign/usage.hpp"

namespace lamarck::search {

/// Runs the problems of a campaign in turn. Those that are due run in order. If budget or time is left after the last,
/// the problems that could use more become due again. The database stores which are due, so a campaign can be killed at
/// any point and resumed.
class CampaignScheduler {
public:
    struct Options {
        std::optional<evaluator::ResolvedProblem> first;   ///< The first due problem, if it is already resolved.
        std::optional<std::size_t> only;                   ///< Only this part runs.
        std::optional<results::CampaignLimits> own_limits; ///< That part's limits, instead of its share.
        bool has_explicit_limits = false; ///< The user gave one search new limits, so it runs however small they are.
    };

    /// The writer must outlive the scheduler.
    CampaignScheduler(results::Writer& writer, results::Campaign campaign, SearchContext context);

    const results::Campaign& campaign() const { return m_campaign; }

    /// Marks unfinished problems as due and, given new limits, those that can use them. Stores nothing.
    Options prepare_resume(const results::CampaignLimits& limits, std::optional<std::size_t> only);

    CampaignSummary run(Options options);

private:
    bool is_single_search() const { return m_options.only || m_campaign.parts.size() == 1; }
    std::optional<std::size_t> next_due() const;
    void run_turn(std::size_t position);
    void run_turn_with_own_limits(std::size_t position);
    void search(std::size_t position, const CampaignUsage& usage, const Share& share);
    SearchSummary start_search(results::Part& part, const evaluator::ResolvedProblem& resolved, const Share& share);
    SearchSummary continue_search(results::Part& part, results::Search search,
                                  const evaluator::ResolvedProblem& resolved, const Share& share);
    SearchSummary run_and_store_error(results::Part& part, const results::Search& search,
                                      const evaluator::ResolvedProblem& resolved);
    void end_turn(std::size_t position);
    void store();
    CampaignSummary summary() const;

    results::Writer& m_writer;
    results::Campaign m_campaign;
    SearchContext m_context;
    Options m_options;
    std::vector<std::optional<SearchSummary>> m_summaries; ///< Of the turns in this process.
    std::optional<results::StopReason> m_stop_reason;
    bool m_has_gained_trials = true; ///< In this round. A round without new trials is the last.
};

} // namespace lamarck::search
