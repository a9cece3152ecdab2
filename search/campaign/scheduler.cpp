#include "search/campaign/scheduler.hpp"

#include "evaluator/work_area.hpp"
#include "search/campaign/resumption.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace lamarck::search {
using evaluator::ResolvedProblem;
using results::CampaignLimits;
using results::Part;
using results::Search;
using results::StopReason;
namespace {

/// A merged search may still be running where it came from, so it is resumed only by its number.
std::string hint_at_merged(const results::Reader& reader)
{
    for (const Search& search : reader.searches()) {
        if (search.merged && search.kind == results::SearchKind::tune &&
            !results::is_complete(search.stop_reason.value_or(StopReason::interrupted))) {
            return fmt::format(" Search {0} was merged unfinished; --search {0} continues it here.",
                               number_of(search.key));
        }
    }
    return "";
}

} // namespace

CampaignScheduler::CampaignScheduler(results::Writer& writer, results::Campaign campaign, SearchContext context)
    : m_writer(writer), m_campaign(std::move(campaign)), m_context(context), m_summaries(m_campaign.parts.size())
{
}

CampaignScheduler::Options CampaignScheduler::prepare_resume(const CampaignLimits& limits,
                                                             std::optional<std::size_t> only)
{
    const CampaignUsage usage(m_writer.reader(), m_campaign);
    const bool is_single = m_campaign.parts.size() == 1;
    Options options{.only = only, .has_explicit_limits = (only || is_single) && !limits.is_empty()};
    if (options.has_explicit_limits && !is_single) {
        const std::optional<Search>& search = usage.search(*only);
        const Share share =
            usage.is_unfinished(*only) ? usage.share(*only) : Share{search->plan.budget, search->plan.seconds};
        options.own_limits = usage.updated_limits({share.budget, share.seconds}, limits, only);
    } else {
        m_campaign.campaign_limits = usage.updated_limits(m_campaign.campaign_limits, limits, std::nullopt);
    }
    for (std::size_t position = only.value_or(0); position <= only.value_or(m_campaign.parts.size() - 1); ++position) {
        Part& part = m_campaign.parts[position];
        part.is_due = part.is_due || options.has_explicit_limits || usage.is_unfinished(position) ||
                      (!limits.is_empty() && usage.was_stopped_by_limit(position));
    }
    return options;
}

CampaignSummary CampaignScheduler::run(Options options)
{
    m_options = std::move(options);
    while (const auto position = m_stop_reason ? std::nullopt : next_due()) {
        try {
            m_options.own_limits ? run_turn_with_own_limits(*position) : run_turn(*position);
        } catch (const results::DiskFull& error) {
            if (is_single_search() || !m_campaign.key) {
                throw;
            }
            m_context.listener.on_note(error.what());
            m_stop_reason = StopReason::disk_full;
        }
        if (!m_stop_reason && m_context.interrupt.is_raised() && next_due()) {
            m_stop_reason = StopReason::interrupted;
        }
    }
    if (!m_stop_reason && std::none_of(m_summaries.begin(), m_summaries.end(), [](const auto& one) { return one; })) {
        const bool has_fault = std::any_of(m_campaign.parts.begin(), m_campaign.parts.end(),
                                           [](const Part& part) { return !part.fault.empty(); });
        m_context.listener.on_note(
            fmt::format("Nothing {}. To search on, give a larger --budget or --time, or a later --until.{}",
                        has_fault ? "could go on" : "was interrupted", hint_at_merged(m_writer.reader())));
    }
    return summary();
}

std::optional<std::size_t> CampaignScheduler::next_due() const
{
    for (std::size_t position = 0; position < m_campaign.parts.size(); ++position) {
        if (m_campaign.parts[position].is_due && m_options.only.value_or(position) == position) {
            return position;
        }
    }
    return std::nullopt;
}

void CampaignScheduler::run_turn(std::size_t position)
{
    Part& part = m_campaign.parts[position];
    const CampaignUsage usage(m_writer.reader(), m_campaign);
    const Share share = m_options.own_limits ? usage.share(position, *m_options.own_limits) : usage.share(position);
    const bool must_end = is_single_search() && usage.is_unfinished(position);
    if (m_options.has_explicit_limits || must_end || usage.is_worth_a_turn(position, share)) {
        try {
            search(position, usage, share);
        } catch (const results::DiskFull&) {
            throw;
        } catch (const std::exception& error) {
            if (is_single_search()) {
                throw;
            }
            if (m_context.interrupt.is_raised()) {
                m_stop_reason = StopReason::interrupted;
                return;
            }
            part.fault = error.what();
            m_context.listener.on_note(fmt::format("{} is given up, and the others go on: {}", part.name, part.fault));
        }
    } else if (!part.search && part.fault.empty()) {
        part.fault = "nothing was left for it";
    }
    m_options.first.reset();
    if (!m_stop_reason) {
        end_turn(position);
    }
}

/// Raises the campaign's limits by what the problem uses beyond its share, so that the others lose nothing.
void CampaignScheduler::run_turn_with_own_limits(std::size_t position)
{
    const Share share = CampaignUsage(m_writer.reader(), m_campaign).share(position);
    run_turn(position);
    const ProblemUsage used = CampaignUsage(m_writer.reader(), m_campaign).usage_of(position);
    CampaignLimits& campaign_limits = m_campaign.campaign_limits;
    if (campaign_limits.budget) {
        *campaign_limits.budget += used.trials - std::min(used.trials, share.budget.value());
    }
    if (campaign_limits.seconds) {
        *campaign_limits.seconds += std::max(0.0, used.seconds - share.seconds.value());
    }
    if (m_stop_reason != StopReason::disk_full) {
        store();
    }
}

void CampaignScheduler::search(std::size_t position, const CampaignUsage& usage, const Share& share)
{
    Part& part = m_campaign.parts[position];
    std::optional<Search> stored = usage.search(position);
    if (stored) {
        stored->definition.file = part.definition.file;
    }
    if (m_campaign.parts.size() > 1) {
        m_context.listener.on_note(fmt::format("Problem {} of {}: {}{}.", position + 1, m_campaign.parts.size(),
                                               part.name, stored ? ", continued" : ""));
    }
    const ExecutionTarget target{part.plan.nodes, part.plan.work_folder};
    const ResolvedProblem resolved = m_options.first ? std::move(*m_options.first)
                                     : stored        ? resolve_again(m_writer.reader(), *stored, target, m_context)
                                                     : resolve_as_stored(part.definition, target, m_context);
    part.fault.clear();
    const SearchSummary ended =
        stored ? continue_search(part, std::move(*stored), resolved, share) : start_search(part, resolved, share);
    m_summaries[position] = ended;
    m_has_gained_trials =
        m_has_gained_trials || results::total_of(m_writer.reader().tally(ended.search)) > usage.trials(position);
    if (ended.stop_reason == StopReason::interrupted || ended.stop_reason == StopReason::disk_full) {
        m_stop_reason = ended.stop_reason;
    }
}

SearchSummary CampaignScheduler::start_search(Part& part, const ResolvedProblem& resolved, const Share& share)
{
    results::Plan plan = part.plan;
    fit_jobs(plan, resolved);
    plan.budget = share.budget;
    plan.seconds = share.seconds;
    if (!resolved.procedure.table) {
        plan.work_folder = evaluator::WorkArea::create_below(part.plan.work_folder, part.name);
    }
    results::Campaign updated = m_campaign;
    const Search search = begin_search(m_writer, results::SearchKind::tune, resolved, plan, m_context.listener,
                                       [&](results::SearchKey key) {
                                           updated.parts[&part - m_campaign.parts.data()].search = key;
                                           results::store_campaign(m_writer.reader().connection(), updated);
                                       });
    m_campaign.key = updated.key;
    part.search = search.key;
    return run_and_store_error(part, search, resolved);
}

SearchSummary CampaignScheduler::continue_search(Part& part, Search search, const ResolvedProblem& resolved,
                                                 const Share& share)
{
    results::Plan& plan = search.plan;
    plan.budget = share.budget;
    plan.seconds = share.seconds;
    copy_overrides(plan, part.plan);
    fit_jobs(plan, resolved);
    if (!resolved.procedure.table &&
        (search.has_foreign_folder || plan.work_folder.parent_path() != part.plan.work_folder)) {
        plan.work_folder = evaluator::WorkArea::create_below(part.plan.work_folder, part.name);
    }
    results::Transaction transaction = m_writer.begin();
    m_writer.reopen(search);
    results::store_campaign(m_writer.reader().connection(), m_campaign);
    transaction.commit();
    return run_and_store_error(part, search, resolved);
}

/// Stores an error before rethrowing it, so that `status` can say why the search is not running.
SearchSummary CampaignScheduler::run_and_store_error(Part& part, const Search& search, const ResolvedProblem& resolved)
{
    try {
        return run_search(m_writer, search, resolved,
                          {m_context.listener, m_context.interrupt, m_context.count_anomalies, !is_single_search()});
    } catch (const std::exception& error) {
        if (is_single_search()) {
            part.fault = error.what();
            store();
        }
        throw;
    }
}

void CampaignScheduler::end_turn(std::size_t position)
{
    m_campaign.parts[position].is_due = false;
    if (!is_single_search() && !next_due() && std::exchange(m_has_gained_trials, false)) {
        const CampaignUsage usage(m_writer.reader(), m_campaign);
        for (std::size_t other = 0; other < m_campaign.parts.size(); ++other) {
            m_campaign.parts[other].is_due = usage.was_stopped_by_limit(other) &&
                                             m_campaign.parts[other].fault.empty() &&
                                             usage.is_worth_a_turn(other, usage.share(other));
        }
    }
    store();
}

void CampaignScheduler::store()
{
    results::Transaction transaction = m_writer.begin();
    results::store_campaign(m_writer.reader().connection(), m_campaign);
    transaction.commit();
}

CampaignSummary CampaignScheduler::summary() const
{
    const CampaignUsage usage(m_writer.reader(), m_campaign);
    CampaignSummary all{.key = m_campaign.key.value_or(results::CampaignKey{}),
                        .stop_reason = m_stop_reason,
                        .database = m_writer.present_file()};
    for (std::size_t position = 0; position < m_campaign.parts.size(); ++position) {
        const Part& part = m_campaign.parts[position];
        std::optional<SearchSummary> ended = m_summaries[position];
        if (const std::optional<Search>& search = usage.search(position); search && !ended) {
            ended = {search->key, search->revision, search->stop_reason.value_or(StopReason::interrupted)};
        }
        if (ended) {
            ended->database = all.database;
        }
        if (m_options.only.value_or(position) == position) {
            all.parts.push_back({part.name, ended, part.fault});
        }
    }
    return all;
}

} // namespace lamarck::search
