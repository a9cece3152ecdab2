#include "knowledge/family.hpp"

#include "problems/file/problem_file.hpp"

#include <algorithm>

namespace lamarck::knowledge {
namespace {

std::optional<RelatedProblem> member_from(const results::Reader& reader, const results::Revision& revision,
                                          const std::string& family)
{
    if (problems::read_problem(reader.searches(revision.key).front().definition).family != family) {
        return std::nullopt;
    }
    RelatedProblem member{results::select(reader, {.revision = number_of(revision.key)})};
    member.readings = results::readings_of(reader, member.selection);
    if (std::none_of(member.readings.begin(), member.readings.end(), [](const auto& one) { return one.cost; })) {
        return std::nullopt;
    }
    member.aspects = member.selection.problem.aspects;
    if (revision.provenance.platform != problems::k_unknown_platform) {
        member.aspects["platform"] = revision.provenance.platform;
    }
    return member;
}

void label_members(std::vector<RelatedProblem>& members)
{
    for (RelatedProblem& member : members) {
        const results::Revision& revision = member.selection.revision;
        const auto namesakes = std::count_if(members.begin(), members.end(), [&](const RelatedProblem& other) {
            return other.selection.revision.name == revision.name;
        });
        member.label = namesakes > 1 ? revision.name + " on " + revision.provenance.platform : revision.name;
    }
}

} // namespace

std::vector<RelatedProblem> related_problems(const results::Reader& reader, const std::string& family,
                                             std::optional<results::RevisionKey> apart)
{
    std::vector<RelatedProblem> members;
    for (const results::Revision& revision : reader.revisions()) {
        const bool is_superseded = std::any_of(members.begin(), members.end(), [&](const RelatedProblem& member) {
            const results::Revision& later = member.selection.revision;
            return later.name == revision.name && later.provenance.platform == revision.provenance.platform;
        });
        if (is_superseded || revision.key == apart) {
            continue;
        }
        if (auto member = member_from(reader, revision, family)) {
            members.push_back(std::move(*member));
        }
    }
    label_members(members);
    return members;
}

bool is_copy_of(const RelatedProblem& member, const RelatedProblem& other)
{
    const auto agree = [](const results::Reading& a, const results::Reading& b) {
        return a.cost == b.cost && a.configuration == b.configuration;
    };
    return member.selection.revision.name == other.selection.revision.name &&
           member.readings.size() <= other.readings.size() &&
           std::equal(member.readings.begin(), member.readings.end(), other.readings.begin(), agree);
}

} // namespace lamarck::knowledge
