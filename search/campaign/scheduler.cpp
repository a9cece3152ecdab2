#include "search/campaign/scheduler.hpp"

#include "evaluator/work_area.hpp"
#include "search/campaign/resumption.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace lamarck::search {
using evaluator::ResolvedProblem;
using results::Allowance;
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
    : m_writer(writer), m_campaign(std::move(campaign)), m_context(context), m_conclusions(m_campaign.parts.size())
{
}

CampaignScheduler::Terms CampaignScheduler::renew(const Allowance& limits, std::optional<std::size_t> only)
{
    const CampaignUsage usage(m_writer.reader(), m_campaign);
    const bool is_single = m_campaign.parts.size() == 1;
    Terms terms{.only = only, .is_insistent = (only || is_single) && !limits.is_empty()};
    if (terms.is_insistent && !is_single) {
        const std::optional<Search>& search = usage.search(*only);
        const Share share =
            usage.is_unfinished(*only) ? usage.share(*only) : Share{search->plan.budget, search->plan.seconds};
        terms.own = usage.renewed({share.budget, share.seconds}, limits, only);
    } else {
        m_campaign.allowance = usage.renewed(m_campaign.allowance, limits, std::nullopt);
    }
    for (std::size_t position = only.value_or(0); position <= only.value_or(m_campaign.parts.size() - 1); ++position) {
        Part& part = m_campaign.parts[position];
        part.is_due = part.is_due || terms.is_insistent || usage.is_unfinished(position) ||
                      (!limits.is_empty() && usage.is_hungry(position));
    }
    return terms;
}

CampaignSummary CampaignScheduler::run(Terms terms)
{
    m_terms = std::move(terms);
    while (const auto position = m_halt ? std::nullopt : next_due()) {
        try {
            m_terms.own ? give_own_turn(*position) : give_turn(*position);
        } catch (const results::DiskFull& error) {
            if (is_alone() || !m_campaign.key) {
                throw;
            }
            m_context.listener.on_note(error.what());
            m_halt = StopReason::disk_full;
        }
        if (!m_halt && m_context.interrupt.is_raised() && next_due()) {
            m_halt = StopReason::interrupted;
        }
    }
    if (!m_halt && std::none_of(m_conclusions.begin(), m_conclusions.end(), [](const auto& one) { return one; })) {
        const bool has_fault = std::any_of(m_campaign.parts.begin(), m_campaign.parts.end(),
                                           [](const Part& part) { return !part.fault.empty(); });
        m_context.listener.on_note(
            fmt::format("Nothing {}. To search on, give a larger --budget or --time, or a later --until.{}",
                        has_fault ? "could go on" : "was interrupted", hint_at_merged(m_writer.reader())));
    }
    return conclusion();
}

std::optional<std::size_t> CampaignScheduler::next_due() const
{
    for (std::size_t position = 0; position < m_campaign.parts.size(); ++position) {
        if (m_campaign.parts[position].is_due && m_terms.only.value_or(position) == position) {
            return position;
        }
    }
    return std::nullopt;
}

void CampaignScheduler::give_turn(std::size_t position)
{
    Part& part = m_campaign.parts[position];
    const CampaignUsage usage(m_writer.reader(), m_campaign);
    const Share share = m_terms.own ? usage.share(position, *m_terms.own) : usage.share(position);
    const bool must_end = is_alone() && usage.is_unfinished(position);
    if (m_terms.is_insistent || must_end || usage.is_worth_a_turn(position, share)) {
        try {
            search(position, usage, share);
        } catch (const results::DiskFull&) {
            throw;
        } catch (const std::exception& error) {
            if (is_alone()) {
                throw;
            }
            if (m_context.interrupt.is_raised()) {
                m_halt = StopReason::interrupted;
                return;
            }
            part.fault = error.what();
            m_context.listener.on_note(fmt::format("{} is given up, and the others go on: {}", part.name, part.fault));
        }
    } else if (!part.search && part.fault.empty()) {
        part.fault = "nothing was left for it";
    }
    m_terms.first.reset();
    if (!m_halt) {
        end_turn(position);
    }
}

/// What one problem is given beyond its share is not taken from the others.
void CampaignScheduler::give_own_turn(std::size_t position)
{
    const Share share = CampaignUsage(m_writer.reader(), m_campaign).share(position);
    give_turn(position);
    const ProblemUsage used = CampaignUsage(m_writer.reader(), m_campaign).account(position);
    Allowance& allowance = m_campaign.allowance;
    if (allowance.budget) {
        *allowance.budget += used.trials - std::min(used.trials, share.budget.value());
    }
    if (allowance.seconds) {
        *allowance.seconds += std::max(0.0, used.seconds - share.seconds.value());
    }
    if (m_halt != StopReason::disk_full) {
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
    const ResolvedProblem resolved = m_terms.first ? std::move(*m_terms.first)
                                     : stored      ? resolve_again(m_writer.reader(), *stored, target, m_context)
                                                   : resolve_as_stored(part.definition, target, m_context);
    part.fault.clear();
    const SearchSummary ended =
        stored ? go_on(part, std::move(*stored), resolved, share) : begin(part, resolved, share);
    m_conclusions[position] = ended;
    m_has_gained_trials =
        m_has_gained_trials || results::total_of(m_writer.reader().tally(ended.search)) > usage.trials(position);
    if (ended.stop_reason == StopReason::interrupted || ended.stop_reason == StopReason::disk_full) {
        m_halt = ended.stop_reason;
    }
}

SearchSummary CampaignScheduler::begin(Part& part, const ResolvedProblem& resolved, const Share& share)
{
    results::Plan plan = part.plan;
    fit_jobs(plan, resolved);
    plan.budget = share.budget;
    plan.seconds = share.seconds;
    if (!resolved.procedure.table) {
        plan.work_folder = evaluator::WorkArea::create_below(part.plan.work_folder, part.name);
    }
    results::Campaign draft = m_campaign;
    const Search search = begin_search(m_writer, results::SearchKind::tune, resolved, plan, m_context.listener,
                                       [&](results::SearchKey key) {
                                           draft.parts[&part - m_campaign.parts.data()].search = key;
                                           results::store_campaign(m_writer.reader().connection(), draft);
                                       });
    m_campaign.key = draft.key;
    part.search = search.key;
    return run_noting_faults(part, search, resolved);
}

SearchSummary CampaignScheduler::go_on(Part& part, Search search, const ResolvedProblem& resolved, const Share& share)
{
    results::Plan& plan = search.plan;
    plan.budget = share.budget;
    plan.seconds = share.seconds;
    take_amendments(plan, part.plan);
    fit_jobs(plan, resolved);
    if (!resolved.procedure.table &&
        (search.has_foreign_folder || plan.work_folder.parent_path() != part.plan.work_folder)) {
        plan.work_folder = evaluator::WorkArea::create_below(part.plan.work_folder, part.name);
    }
    results::Transaction transaction = m_writer.begin();
    m_writer.reopen(search);
    results::store_campaign(m_writer.reader().connection(), m_campaign);
    transaction.commit();
    return run_noting_faults(part, search, resolved);
}

/// So that `status` can say in the morning why it is not running.
SearchSummary CampaignScheduler::run_noting_faults(Part& part, const Search& search, const ResolvedProblem& resolved)
{
    try {
        return run_search(m_writer, search, resolved,
                          {m_context.listener, m_context.interrupt, m_context.count_anomalies, !is_alone()});
    } catch (const std::exception& error) {
        if (is_alone()) {
            part.fault = error.what();
            store();
        }
        throw;
    }
}

void CampaignScheduler::end_turn(std::size_t position)
{
    m_campaign.parts[position].is_due = false;
    if (!is_alone() && !next_due() && std::exchange(m_has_gained_trials, false)) {
        const CampaignUsage usage(m_writer.reader(), m_campaign);
        for (std::size_t other = 0; other < m_campaign.parts.size(); ++other) {
            m_campaign.parts[other].is_due = usage.is_hungry(other) && m_campaign.parts[other].fault.empty() &&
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

CampaignSummary CampaignScheduler::conclusion() const
{
    const CampaignUsage usage(m_writer.reader(), m_campaign);
    CampaignSummary all{
        .key = m_campaign.key.value_or(results::CampaignKey{}), .halt = m_halt, .database = m_writer.present_file()};
    for (std::size_t position = 0; position < m_campaign.parts.size(); ++position) {
        const Part& part = m_campaign.parts[position];
        std::optional<SearchSummary> ended = m_conclusions[position];
        if (const std::optional<Search>& search = usage.search(position); search && !ended) {
            ended = {search->key, search->revision, search->stop_reason.value_or(StopReason::interrupted)};
        }
        if (ended) {
            ended->database = all.database;
        }
        if (m_terms.only.value_or(position) == position) {
            all.parts.push_back({part.name, ended, part.fault});
        }
    }
    return all;
}

} // namespace lamarck::search
