#include "knowledge/family.hpp"

#include "problems/file/problem_file.hpp"
#include "problems/file/proxies.hpp"
#include "results/changes.hpp"
#include "results/input_records.hpp"
#include "results/medians.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::knowledge {
using results::Reader;
using results::Revision;
using results::RevisionKey;
namespace {

std::string family_of(const Reader& reader, const Revision& revision)
{
    return problems::read_problem(reader.searches(revision.key).front().definition).family;
}

/// Follows Writer::revision_for.
bool holds_results_of(const Reader& reader, const Revision& revision, const evaluator::ResolvedProblem& resolved)
{
    const problems::Provenance& stored = revision.provenance;
    return revision.name == resolved.problem.name && stored.platform == resolved.provenance.platform &&
           stored.recipe == resolved.provenance.recipe &&
           (!reader.was_tuned(revision.key) ||
            (differences(stored, resolved.provenance).empty() &&
             results::record_changes(results::input_record(reader, revision.key), resolved).empty()));
}

/// True if `other` has all of its results, as where a file is named twice or is a copy of another.
bool is_copy_of(const RelatedProblem& problem, const RelatedProblem& other)
{
    const auto agree = [](const results::Reading& a, const results::Reading& b) {
        return a.cost == b.cost && a.configuration == b.configuration;
    };
    return problem.selection.revision.name == other.selection.revision.name &&
           problem.readings.size() <= other.readings.size() &&
           std::equal(problem.readings.begin(), problem.readings.end(), other.readings.begin(), agree);
}

bool has_results_of(const Family& family, const RelatedProblem& problem)
{
    const auto has_them = [&](const RelatedProblem& other) { return is_copy_of(problem, other); };
    return (family.own && has_them(*family.own)) || std::any_of(family.related.begin(), family.related.end(), has_them);
}

} // namespace

std::size_t RelatedProblem::working_trials() const
{
    return std::count_if(readings.begin(), readings.end(), [](const auto& one) { return one.cost; });
}

RelatedProblem load_revision(const Reader& reader, RevisionKey revision)
{
    RelatedProblem problem{.selection = results::select_revision(reader, reader.revision(revision)), .reader = &reader};
    problem.readings = results::readings_of(reader, problem.selection);
    problem.label = problem.selection.revision.name;
    problem.aspects = problem.selection.problem.aspects;
    if (const std::string& platform = problem.selection.revision.provenance.platform;
        platform != problems::k_unknown_platform) {
        problem.aspects["platform"] = platform;
    }
    return problem;
}

bool has_objective(const problems::Problem& problem, const problems::Objective& objective)
{
    const problems::Objective& own = problem.goal.objective;
    return own.direction == objective.direction && own.formula.text() == objective.formula.text();
}

std::optional<RelatedProblem> with_objective(const RelatedProblem& problem, const problems::Objective& objective)
{
    const problems::Problem& stored = problem.selection.problem;
    if (problem.reader == nullptr || has_objective(stored, objective)) {
        return std::nullopt;
    }
    std::map<results::TrialKey, problems::Metrics> medians;
    results::each_median(*problem.reader, problem.selection.revision.key,
                         [&](results::TrialKey trial, double /*cost*/, problems::Metrics metrics) {
                             medians[trial] = std::move(metrics);
                         });
    RelatedProblem other = problem;
    other.selection.problem.goal.objective = objective;
    other.readings.clear();
    for (results::Reading reading : problem.readings) {
        if (reading.cost) {
            const auto costs = objective.costs({medians[reading.trial]}, stored.space.options(reading.configuration));
            if (costs.empty()) {
                continue;
            }
            reading.cost = costs.front();
        }
        other.readings.push_back(std::move(reading));
    }
    return other.working_trials() > 0 ? std::optional(std::move(other)) : std::nullopt;
}

void each_latest_revision(const Reader& reader, bool by_platform, const std::function<bool(const Revision&)>& take)
{
    std::set<std::pair<std::string, std::string>> taken;
    for (const Revision& revision : reader.revisions()) {
        const std::pair key(revision.name, by_platform ? revision.provenance.platform : std::string());
        if (!taken.contains(key) && take(revision)) {
            taken.insert(key);
        }
    }
}

std::vector<RelatedProblem> related_problems(const Reader& reader, const std::string& family,
                                             std::optional<RevisionKey> excluded)
{
    std::vector<RelatedProblem> related;
    std::multiset<std::string> names;
    each_latest_revision(reader, true, [&](const Revision& revision) {
        if (revision.key == excluded || family_of(reader, revision) != family) {
            return false;
        }
        RelatedProblem problem = load_revision(reader, revision.key);
        if (problem.working_trials() == 0) {
            return false;
        }
        names.insert(revision.name);
        related.push_back(std::move(problem));
        return true;
    });
    for (RelatedProblem& problem : related) {
        if (names.count(problem.label) > 1) {
            problem.label += " on " + problem.selection.revision.provenance.platform;
        }
    }
    return related;
}

std::vector<std::string> problems_without_results(const Reader& reader, const std::string& family,
                                                  std::span<const RelatedProblem> related)
{
    std::set<std::string> names;
    for (const Revision& revision : reader.revisions()) {
        const auto is_it = [&](const RelatedProblem& one) { return one.selection.revision.name == revision.name; };
        if (std::none_of(related.begin(), related.end(), is_it) && family_of(reader, revision) == family) {
            names.insert(revision.name);
        }
    }
    return {names.begin(), names.end()};
}

std::vector<std::string> FamilyLoader::choose_family(const Reader& reader)
{
    std::set<std::string> distinct;
    for (const Revision& revision : reader.revisions()) {
        distinct.insert(family_of(reader, revision));
    }
    std::vector<std::string> families(distinct.begin(), distinct.end());
    if (m_family.name.empty() && families.size() > 1) {
        throw support::InputError(fmt::format(R"({}: holds several families; choose with --family from: {}. Problems )"
                                              R"(are compared only if they have the same "family")",
                                              reader.file().string(), support::join(families, ", ")));
    }
    if (m_family.name.empty() && !families.empty()) {
        m_family.name = families.front();
    }
    std::erase(families, m_family.name);
    return families;
}

std::optional<RevisionKey> FamilyLoader::add_own(const Reader& reader, const evaluator::ResolvedProblem& resolved)
{
    for (const Revision& revision : reader.revisions()) {
        if (holds_results_of(reader, revision, resolved)) {
            m_family.own = load_revision(reader, revision.key);
            return revision.key;
        }
    }
    return std::nullopt;
}

bool FamilyLoader::add_related(const Reader& reader, const FamilyLoadOptions& options)
{
    std::vector<RelatedProblem> found = related_problems(reader, m_family.name, options.excluded);
    for (RelatedProblem& problem : found) {
        if (options.last_search && problems::problem_of_proxy(problem.selection.revision.name) != options.problem) {
            std::erase_if(problem.readings, [&](const auto& reading) { return reading.search > *options.last_search; });
        }
        if (options.labels_with_file) {
            problem.label += " from " + reader.file().filename().string();
        }
        if (options.keeps_copies || !has_results_of(m_family, problem)) {
            m_family.related.push_back(std::move(problem));
        }
    }
    return !found.empty();
}

void FamilyLoader::make_labels_distinct(const std::string& reserved)
{
    std::set<std::string> taken{reserved};
    for (RelatedProblem& problem : m_family.related) {
        while (!taken.insert(problem.label).second) {
            problem.label += fmt::format(" (revision {} of {})", number_of(problem.selection.revision.key),
                                         problem.reader->file().string());
        }
    }
}

} // namespace lamarck::knowledge
