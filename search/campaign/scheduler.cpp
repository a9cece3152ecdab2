#include "search/campaign/scheduler.hpp"

#include "evaluator/work_area.hpp"
#include "search/campaign/resumption.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace lamarck::search {
using evaluator::Subject;
using results::Allowance;
using results::Ending;
using results::Part;
using results::Search;
namespace {

/// A merged search may still be running where it came from, so it is resumed only by its number.
std::string hint_at_merged(const results::Reader& reader)
{
    for (const Search& search : reader.searches()) {
        if (search.merged && search.kind == results::SearchKind::tune &&
            !results::is_complete(search.ending.value_or(Ending::interrupted))) {
            return fmt::format(" Search {0} was merged unfinished; --search {0} continues it here.",
                               number_of(search.key));
        }
    }
    return "";
}

} // namespace

Rota::Rota(results::Writer& writer, results::Campaign campaign, Audience audience)
    : m_writer(writer), m_campaign(std::move(campaign)), m_audience(audience), m_conclusions(m_campaign.parts.size())
{
}

Rota::Terms Rota::renew(const Allowance& limits, std::optional<std::size_t> only)
{
    const Books books(m_writer.reader(), m_campaign);
    const bool is_single = m_campaign.parts.size() == 1;
    Terms terms{.only = only, .is_insistent = (only || is_single) && !limits.is_empty()};
    if (terms.is_insistent && !is_single) {
        const std::optional<Search>& search = books.search(*only);
        const Share share =
            books.is_unfinished(*only) ? books.share(*only) : Share{search->plan.budget, search->plan.seconds};
        terms.own = books.renewed({share.budget, share.seconds}, limits, only);
    } else {
        m_campaign.allowance = books.renewed(m_campaign.allowance, limits, std::nullopt);
    }
    for (std::size_t position = only.value_or(0); position <= only.value_or(m_campaign.parts.size() - 1); ++position) {
        Part& part = m_campaign.parts[position];
        part.is_due = part.is_due || terms.is_insistent || books.is_unfinished(position) ||
                      (!limits.is_empty() && books.is_hungry(position));
    }
    return terms;
}

CampaignConclusion Rota::run(Terms terms)
{
    m_terms = std::move(terms);
    while (const auto position = m_halt ? std::nullopt : next_due()) {
        try {
            m_terms.own ? give_own_turn(*position) : give_turn(*position);
        } catch (const results::DiskFull& error) {
            if (is_alone() || !m_campaign.key) {
                throw;
            }
            m_audience.listener.on_note(error.what());
            m_halt = Ending::disk_full;
        }
        if (!m_halt && m_audience.interrupt.is_raised() && next_due()) {
            m_halt = Ending::interrupted;
        }
    }
    if (!m_halt && std::none_of(m_conclusions.begin(), m_conclusions.end(), [](const auto& one) { return one; })) {
        const bool has_fault = std::any_of(m_campaign.parts.begin(), m_campaign.parts.end(),
                                           [](const Part& part) { return !part.fault.empty(); });
        m_audience.listener.on_note(
            fmt::format("Nothing {}. To search on, give a larger --budget or --time, or a later --until.{}",
                        has_fault ? "could go on" : "was interrupted", hint_at_merged(m_writer.reader())));
    }
    return conclusion();
}

std::optional<std::size_t> Rota::next_due() const
{
    for (std::size_t position = 0; position < m_campaign.parts.size(); ++position) {
        if (m_campaign.parts[position].is_due && m_terms.only.value_or(position) == position) {
            return position;
        }
    }
    return std::nullopt;
}

void Rota::give_turn(std::size_t position)
{
    Part& part = m_campaign.parts[position];
    const Books books(m_writer.reader(), m_campaign);
    const Share share = m_terms.own ? books.share(position, *m_terms.own) : books.share(position);
    const bool must_end = is_alone() && books.is_unfinished(position);
    if (m_terms.is_insistent || must_end || books.is_worth_a_turn(position, share)) {
        try {
            search(position, books, share);
        } catch (const results::DiskFull&) {
            throw;
        } catch (const std::exception& error) {
            if (is_alone()) {
                throw;
            }
            if (m_audience.interrupt.is_raised()) {
                m_halt = Ending::interrupted;
                return;
            }
            part.fault = error.what();
            m_audience.listener.on_note(fmt::format("{} is given up, and the others go on: {}", part.name, part.fault));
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
void Rota::give_own_turn(std::size_t position)
{
    const Share share = Books(m_writer.reader(), m_campaign).share(position);
    give_turn(position);
    const Account used = Books(m_writer.reader(), m_campaign).account(position);
    Allowance& allowance = m_campaign.allowance;
    if (allowance.budget) {
        *allowance.budget += used.trials - std::min(used.trials, share.budget.value());
    }
    if (allowance.seconds) {
        *allowance.seconds += std::max(0.0, used.seconds - share.seconds.value());
    }
    if (m_halt != Ending::disk_full) {
        store();
    }
}

void Rota::search(std::size_t position, const Books& books, const Share& share)
{
    Part& part = m_campaign.parts[position];
    std::optional<Search> stored = books.search(position);
    if (stored) {
        stored->definition.file = part.definition.file;
    }
    if (m_campaign.parts.size() > 1) {
        m_audience.listener.on_note(fmt::format("Problem {} of {}: {}{}.", position + 1, m_campaign.parts.size(),
                                                part.name, stored ? ", continued" : ""));
    }
    const SiteRequest site{part.plan.nodes, part.plan.work_folder};
    const Subject subject = m_terms.first ? std::move(*m_terms.first)
                            : stored      ? examine_again(m_writer.reader(), *stored, site, m_audience)
                                          : examine_as_stored(part.definition, site, m_audience);
    part.fault.clear();
    const Conclusion ended = stored ? go_on(part, std::move(*stored), subject, share) : begin(part, subject, share);
    m_conclusions[position] = ended;
    m_has_gained_trials =
        m_has_gained_trials || results::total_of(m_writer.reader().tally(ended.search)) > books.trials(position);
    if (ended.ending == Ending::interrupted || ended.ending == Ending::disk_full) {
        m_halt = ended.ending;
    }
}

Conclusion Rota::begin(Part& part, const Subject& subject, const Share& share)
{
    results::Plan plan = part.plan;
    fit_jobs(plan, subject);
    plan.budget = share.budget;
    plan.seconds = share.seconds;
    if (!subject.procedure.table) {
        plan.work_folder = evaluator::WorkArea::create_below(part.plan.work_folder, part.name);
    }
    results::Campaign draft = m_campaign;
    const Search search = begin_search(m_writer, results::SearchKind::tune, subject, plan, m_audience.listener,
                                       [&](results::SearchKey key) {
                                           draft.parts[&part - m_campaign.parts.data()].search = key;
                                           results::store_campaign(m_writer.reader().connection(), draft);
                                       });
    m_campaign.key = draft.key;
    part.search = search.key;
    return run_noting_faults(part, search, subject);
}

Conclusion Rota::go_on(Part& part, Search search, const Subject& subject, const Share& share)
{
    results::Plan& plan = search.plan;
    plan.budget = share.budget;
    plan.seconds = share.seconds;
    take_amendments(plan, part.plan);
    fit_jobs(plan, subject);
    if (!subject.procedure.table &&
        (search.has_foreign_folder || plan.work_folder.parent_path() != part.plan.work_folder)) {
        plan.work_folder = evaluator::WorkArea::create_below(part.plan.work_folder, part.name);
    }
    results::Transaction transaction = m_writer.begin();
    m_writer.reopen(search);
    results::store_campaign(m_writer.reader().connection(), m_campaign);
    transaction.commit();
    return run_noting_faults(part, search, subject);
}

/// So that `status` can say in the morning why it is not running.
Conclusion Rota::run_noting_faults(Part& part, const Search& search, const Subject& subject)
{
    try {
        return run_search(m_writer, search, subject,
                          {m_audience.listener, m_audience.interrupt, m_audience.count_anomalies, !is_alone()});
    } catch (const std::exception& error) {
        if (is_alone()) {
            part.fault = error.what();
            store();
        }
        throw;
    }
}

void Rota::end_turn(std::size_t position)
{
    m_campaign.parts[position].is_due = false;
    if (!is_alone() && !next_due() && std::exchange(m_has_gained_trials, false)) {
        const Books books(m_writer.reader(), m_campaign);
        for (std::size_t other = 0; other < m_campaign.parts.size(); ++other) {
            m_campaign.parts[other].is_due = books.is_hungry(other) && m_campaign.parts[other].fault.empty() &&
                                             books.is_worth_a_turn(other, books.share(other));
        }
    }
    store();
}

void Rota::store()
{
    results::Transaction transaction = m_writer.begin();
    results::store_campaign(m_writer.reader().connection(), m_campaign);
    transaction.commit();
}

CampaignConclusion Rota::conclusion() const
{
    const Books books(m_writer.reader(), m_campaign);
    CampaignConclusion all{
        .key = m_campaign.key.value_or(results::CampaignKey{}), .halt = m_halt, .database = m_writer.present_file()};
    for (std::size_t position = 0; position < m_campaign.parts.size(); ++position) {
        const Part& part = m_campaign.parts[position];
        std::optional<Conclusion> ended = m_conclusions[position];
        if (const std::optional<Search>& search = books.search(position); search && !ended) {
            ended = {search->key, search->revision, search->ending.value_or(Ending::interrupted)};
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
