#include "search/campaign/resumption.hpp"

#include "evaluator/cluster/allocation.hpp"
#include "problems/file/proxies.hpp"
#include "problems/file/redaction.hpp"
#include "problems/file/variants.hpp"
#include "results/changes.hpp"
#include "results/input_records.hpp"
#include "results/nodes.hpp"
#include "support/files.hpp"
#include "support/formats/json_field.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::search {
using evaluator::ResolvedProblem;
namespace fs = std::filesystem;
using results::Campaign;
using results::Part;
using results::Search;
namespace {

/// The campaigns of a database, ordered by when they last ran.
class CampaignHistory {
public:
    explicit CampaignHistory(const results::Reader& reader) : m_campaigns(results::campaigns_of(reader))
    {
        std::vector<Search> searches = reader.searches();
        std::erase_if(searches, [](const Search& search) { return search.kind != results::SearchKind::tune; });
        std::stable_partition(searches.begin(), searches.end(), [](const Search& search) { return !search.merged; });
        std::reverse(m_campaigns.begin(), m_campaigns.end());
        for (const Search& search : searches) {
            const std::string name = reader.revision(search.revision).name;
            m_latest.try_emplace(name, m_ages.size());
            m_ages.emplace(search.key, m_ages.size());
            if (!search.merged && !(search.stop_reason && results::is_complete(*search.stop_reason))) {
                m_unfinished.insert(search.key);
            }
            if (!has_campaign(search) && !problems::problem_of_proxy(name)) {
                Part part{name, search.definition, search.plan, search.key, false};
                part.plan.work_folder = search.plan.work_folder.parent_path();
                m_campaigns.push_back({std::nullopt, {search.plan.budget, search.plan.seconds}, {std::move(part)}});
            }
        }
        std::stable_sort(m_campaigns.begin(), m_campaigns.end(),
                         [&](const Campaign& a, const Campaign& b) { return age_of(a) < age_of(b); });
    }

    /// The latest first.
    const std::vector<Campaign>& campaigns() const { return m_campaigns; }

    /// Whether the part is unfinished, and no later search of the same problem has replaced it.
    bool is_waiting(const Campaign& campaign, const Part& part) const
    {
        const auto latest = m_latest.find(part.name);
        return (part.is_due || !part.search || m_unfinished.contains(*part.search)) &&
               (latest == m_latest.end() || latest->second >= age_of(campaign));
    }

private:
    bool has_campaign(const Search& search) const
    {
        return std::any_of(m_campaigns.begin(), m_campaigns.end(), [&](const Campaign& campaign) {
            return std::any_of(campaign.parts.begin(), campaign.parts.end(),
                               [&](const Part& part) { return part.search == search.key; });
        });
    }

    std::size_t age_of(const Campaign& campaign) const
    {
        std::size_t age = m_ages.size();
        for (const Part& part : campaign.parts) {
            age = part.search ? std::min(age, m_ages.at(*part.search)) : age;
        }
        return age;
    }

    std::vector<Campaign> m_campaigns;
    std::map<results::SearchKey, std::size_t> m_ages; ///< 0 for the search that ran last.
    std::map<std::string, std::size_t> m_latest;      ///< The age of each problem's latest search.
    std::set<results::SearchKey> m_unfinished;
};

/// The name of the problem that the request means, and its file if the request gives that.
std::pair<std::string, std::optional<fs::path>>
requested_problem(const results::Reader& reader, const CampaignHistory& history, const ResumeRequest& request)
{
    const std::string& wanted = request.problem;
    std::set<std::string> names;
    for (const Campaign& campaign : history.campaigns()) {
        for (const Part& part : campaign.parts) {
            names.insert(part.name);
        }
    }
    if (std::error_code ignored; !request.variant.empty() && !fs::is_regular_file(wanted, ignored)) {
        return {results::select(reader, {.problem = wanted, .variant = request.variant}).revision.name, std::nullopt};
    }
    if (wanted.empty() || names.empty() || names.contains(wanted)) {
        return {wanted, std::nullopt};
    }
    if (std::error_code ignored; fs::is_regular_file(wanted, ignored)) {
        const problems::Definition definition = problems::load_definition(wanted, request.variant);
        return {support::JsonField(definition.document).at("name").text(), definition.file};
    }
    throw support::InputError(fmt::format("{}: holds no problem {} that was tuned; {}", reader.file().string(),
                                          support::in_quotes(wanted),
                                          support::suggest(wanted, {names.begin(), names.end()})));
}

/// The latest first.
std::vector<Resumable> candidates(const CampaignHistory& history, std::optional<std::int64_t> search,
                                  const std::string& name)
{
    std::vector<Resumable> found;
    for (const Campaign& campaign : history.campaigns()) {
        const auto named = std::find_if(campaign.parts.begin(), campaign.parts.end(), [&](const Part& part) {
            return (name.empty() || part.name == name) && (!search || part.search == results::SearchKey{*search});
        });
        if (!search && name.empty()) {
            found.push_back({campaign});
        } else if (named != campaign.parts.end()) {
            found.push_back({campaign, named - campaign.parts.begin()});
        }
    }
    return found;
}

std::string title_of(const Resumable& resumable)
{
    const std::vector<Part>& parts = resumable.campaign.parts;
    return (parts.size() > 1 && !resumable.only ? "the campaign of " : "") + parts[resumable.only.value_or(0)].name;
}

bool has_been_edited(const problems::Definition& definition)
{
    try {
        std::error_code ignored;
        return fs::exists(definition.file, ignored) && problems::reload_definition(definition).document.dump() !=
                                                           problems::unredacted(definition).document.dump();
    } catch (const support::InputError&) {
        return true;
    }
}

void require_comparable(const results::Reader& reader, const Search& search, const std::vector<std::string>& changes)
{
    if (!changes.empty()) {
        const bool has_variable = changes.back().starts_with("the variable ");
        throw support::InputError(fmt::format(
            "{}: search {} cannot go on, since its results would not be comparable: "
            "{}. Undo that, give the problem's new place with --problem, "
            "or start afresh with `lamarck tune {}`; the stored "
            "results are kept{}",
            reader.file().string(), number_of(search.key), support::join(changes, "; "),
            support::shell_quote(search.definition.file.native()),
            has_variable ? ". Variables that no stage reads can be listed in LAMARCK_IGNORE_VARIABLES" : ""));
    }
}

/// A login node often has the same processor as the compute nodes, so the platform check would not keep its timings out
/// of a search that ran on them.
void require_same_target(const results::Reader& reader, const Resumable& resumable)
{
    const std::vector<Part>& parts = resumable.campaign.parts;
    for (const Search& search : reader.searches()) {
        const auto would_use_slurm = [&](const Part& part) {
            return part.search == search.key && !part.plan.nodes.is_off;
        };
        if (results::was_on_nodes(search) && std::any_of(parts.begin(), parts.end(), would_use_slurm)) {
            throw support::InputError(
                fmt::format("{}: search {} ran on Slurm's nodes, and this is no allocation; go on "
                            "with `lamarck submit --resume` or within a job, or give --no-slurm "
                            "to measure on this machine",
                            reader.file().string(), number_of(search.key)));
        }
    }
}

} // namespace

void require_database(const fs::path& database)
{
    if (std::error_code ignored; !fs::is_regular_file(database, ignored) || support::stamp_of(database).size == 0) {
        const results::Snapshot must_be_a_database(database);
    }
}

Resumable find_resumable(const results::Reader& reader, const ResumeRequest& request)
{
    const CampaignHistory history(reader);
    const auto [name, file] = requested_problem(reader, history, request);
    std::vector<Resumable> found = candidates(history, request.search, name);
    if (found.empty()) {
        throw support::InputError(fmt::format("{}: holds no {}search that `lamarck tune` started; `lamarck status` "
                                              "lists what it holds, and `ask-tell` goes on when it is started again",
                                              reader.file().string(), request.search || !name.empty() ? "such " : ""));
    }
    auto chosen = std::find_if(found.begin(), found.end(), [&](const Resumable& one) {
        const auto is_waiting = [&](const Part& part) { return history.is_waiting(one.campaign, part); };
        const std::vector<Part>& parts = one.campaign.parts;
        return one.only ? is_waiting(parts[*one.only]) : std::any_of(parts.begin(), parts.end(), is_waiting);
    });
    chosen = chosen == found.end() ? found.begin() : chosen;
    if (chosen != found.begin() && !request.limits.is_empty()) {
        throw support::InputError(fmt::format("{}: {} is unfinished and {} ran last; say with --problem which gets the "
                                              "new limit",
                                              reader.file().string(), title_of(*chosen), title_of(found.front())));
    }
    if (!evaluator::slurm_job() && !request.ignores_slurm) {
        require_same_target(reader, *chosen);
    }
    if (file) {
        chosen->campaign.parts[chosen->only.value()].definition.file = *file;
    }
    return std::move(*chosen);
}

ResolvedProblem resolve_as_stored(const problems::Definition& definition, const ExecutionTarget& target,
                                  SearchContext context)
{
    if (has_been_edited(definition)) {
        context.listener.on_note(
            fmt::format("{} has been edited. This search goes on as it was defined; `lamarck tune` uses "
                        "the new file and builds on the results so far.",
                        definition.file.string()));
    }
    ResolvedProblem resolved = evaluator::resolve(definition);
    evaluator::require_procedure(resolved);
    choose_target(resolved, target, context);
    return resolved;
}

ResolvedProblem resolve_again(const results::Reader& reader, const Search& search, ExecutionTarget target,
                              SearchContext context)
{
    const results::Revision revision = reader.revision(search.revision);
    const problems::InputRecord record = results::input_record(reader, search.revision);
    target.platform = revision.provenance.platform;
    if (has_been_edited(search.definition)) {
        require_comparable(reader, search, results::changes_since(search, revision, record));
    }
    std::optional<ResolvedProblem> resolved;
    try {
        resolved.emplace(resolve_as_stored(search.definition, target, context));
    } catch (const support::InputError&) {
        require_comparable(reader, search, results::changes_since(search, revision, record));
        throw;
    }
    require_comparable(reader, search, problems::differences(revision.provenance, resolved->provenance));
    require_comparable(reader, search, results::record_changes(record, *resolved));
    return std::move(*resolved);
}

void apply_overrides(results::Plan& plan, const ResumeRequest& request)
{
    plan.jobs = request.jobs.value_or(plan.jobs);
    plan.nodes.raises_jobs = plan.nodes.raises_jobs && !request.jobs;
    plan.nodes.is_off = request.ignores_slurm || (plan.nodes.is_off && !request.uses_slurm);
}

void copy_overrides(results::Plan& plan, const results::Plan& source)
{
    plan.jobs = source.jobs;
    plan.nodes = source.nodes;
}

} // namespace lamarck::search
