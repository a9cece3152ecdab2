#include "knowledge/recommend/family_databases.hpp"

#include "problems/file/problem_file.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::knowledge {
namespace {

[[noreturn]] void refuse_lone_problem(const Evidence& evidence, const FamilyLoader& loader)
{
    const problems::Problem& problem = evidence.problem;
    std::vector<std::string> files;
    std::set<std::string> families;
    for (const results::Snapshot& snapshot : loader.databases()) {
        files.push_back(snapshot.reader().file().string());
        for (const results::Search& search : snapshot.reader().searches()) {
            families.insert(support::in_quotes(problems::read_problem(search.definition).family));
        }
    }
    families.erase(support::in_quotes(problem.family));
    throw TooLittleKnown(fmt::format(
        R"(There is no related problem to learn from: no other problem of the family {} has a working trial in {}.{} Give )"
        R"(related problems the same "family" and sweep or tune one, or name another database with --knowledge.{})",
        support::in_quotes(problem.family), support::join(files, " or "),
        families.empty() ? "" : " Stored families: " + support::join({families.begin(), families.end()}, ", ") + ".",
        evidence.own ? " `lamarck best` shows the problem's own best." : ""));
}

} // namespace

FamilyDatabases::FamilyDatabases(const evaluator::ResolvedProblem& resolved, const std::filesystem::path& database,
                                 const std::vector<std::filesystem::path>& others)
    : m_loader(resolved.problem.family), m_evidence{resolved.problem, resolved.provenance.platform}
{
    if (std::error_code ignored; others.empty() || std::filesystem::exists(database, ignored)) {
        const results::Reader& reader = m_loader.open(database);
        const auto own = m_loader.add_own(reader, resolved);
        m_loader.add_related(reader, {.excluded = own});
    }
    for (const std::filesystem::path& other : others) {
        if (std::error_code ignored; !std::filesystem::is_regular_file(other, ignored)) {
            throw support::InputError(fmt::format(
                "{}: no such database; give --knowledge one that sweep, tune or import wrote", other.string()));
        }
        m_loader.add_related(m_loader.open(other));
    }
    m_loader.make_labels_distinct(resolved.problem.name);
    m_evidence.own = std::move(m_loader.family().own);
    m_evidence.related = std::move(m_loader.family().related);
    if (m_evidence.related.empty()) {
        refuse_lone_problem(m_evidence, m_loader);
    }
    std::sort(m_evidence.related.begin(), m_evidence.related.end(),
              [](const RelatedProblem& a, const RelatedProblem& b) { return a.label < b.label; });
}

} // namespace lamarck::knowledge
