#include "knowledge/recommend/family_databases.hpp"

#include "problems/file/problem_file.hpp"
#include "results/changes.hpp"
#include "results/input_records.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::knowledge {
using evaluator::ResolvedProblem;
namespace {

/// As the writer decides where the subject's next results go.
bool holds_results_of(const results::Reader& reader, const results::Revision& revision, const ResolvedProblem& resolved)
{
    const problems::Provenance& stored = revision.provenance;
    return revision.name == resolved.problem.name && stored.platform == resolved.provenance.platform &&
           stored.recipe == resolved.provenance.recipe &&
           (!reader.was_tuned(revision.key) ||
            (differences(stored, resolved.provenance).empty() &&
             results::record_changes(results::input_record(reader, revision.key), resolved).empty()));
}

} // namespace

FamilyDatabases::FamilyDatabases(const ResolvedProblem& resolved, const std::filesystem::path& database,
                                 const std::vector<std::filesystem::path>& others)
    : m_evidence{resolved.problem, resolved.provenance.platform}
{
    m_evidence.readers[resolved.problem.name] = nullptr;
    if (std::error_code ignored; others.empty() || std::filesystem::exists(database, ignored)) {
        const results::Reader& reader = m_snapshots.emplace_back(database).reader();
        add_own(reader, resolved);
        add_siblings(reader, m_evidence.own ? std::optional(m_evidence.own->selection.revision.key) : std::nullopt);
    }
    for (const std::filesystem::path& other : others) {
        if (std::error_code ignored; !std::filesystem::is_regular_file(other, ignored)) {
            throw support::InputError(
                fmt::format("{}: no such database; give --knowledge one that sweep, tune or import "
                            "wrote",
                            other.string()));
        }
        add_siblings(m_snapshots.emplace_back(other).reader(), std::nullopt);
    }
    if (m_evidence.siblings.empty()) {
        refuse_lone_problem();
    }
    std::sort(m_evidence.siblings.begin(), m_evidence.siblings.end(),
              [](const RelatedProblem& a, const RelatedProblem& b) { return a.label < b.label; });
}

void FamilyDatabases::add_own(const results::Reader& reader, const ResolvedProblem& resolved)
{
    for (const results::Revision& revision : reader.revisions()) {
        if (holds_results_of(reader, revision, resolved)) {
            RelatedProblem& own =
                m_evidence.own.emplace(RelatedProblem{results::select(reader, {.revision = number_of(revision.key)})});
            own.readings = results::readings_of(reader, own.selection);
            own.label = revision.name;
            own.aspects = resolved.problem.aspects;
            m_evidence.readers[own.label] = &reader;
            return;
        }
    }
}

void FamilyDatabases::add_siblings(const results::Reader& reader, std::optional<results::RevisionKey> apart)
{
    for (RelatedProblem& member : related_problems(reader, m_evidence.problem.family, apart)) {
        const auto has_it = [&](const RelatedProblem& other) { return is_copy_of(member, other); };
        if ((m_evidence.own && has_it(*m_evidence.own)) ||
            std::any_of(m_evidence.siblings.begin(), m_evidence.siblings.end(), has_it)) {
            continue;
        }
        while (!m_evidence.readers.emplace(member.label, &reader).second) {
            member.label +=
                fmt::format(" (revision {} of {})", number_of(member.selection.revision.key), reader.file().string());
        }
        m_evidence.siblings.push_back(std::move(member));
    }
}

void FamilyDatabases::refuse_lone_problem() const
{
    const problems::Problem& problem = m_evidence.problem;
    std::vector<std::string> files;
    std::set<std::string> families;
    for (const results::Snapshot& snapshot : m_snapshots) {
        files.push_back(snapshot.reader().file().string());
        for (const results::Search& search : snapshot.reader().searches()) {
            families.insert(support::in_quotes(problems::read_problem(search.definition).family));
        }
    }
    families.erase(support::in_quotes(problem.family));
    throw TooLittleKnown(fmt::format(
        R"(There is no sibling to learn from: no other problem of the family {} has a working trial in {}.{} Give )"
        R"(related problems the same "family" and sweep or tune one, or name another database with --knowledge.{})",
        support::in_quotes(problem.family), support::join(files, " or "),
        families.empty() ? "" : " Stored families: " + support::join({families.begin(), families.end()}, ", ") + ".",
        m_evidence.own ? " `lamarck best` shows the problem's own best." : ""));
}

} // namespace lamarck::knowledge
