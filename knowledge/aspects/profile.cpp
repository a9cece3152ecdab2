#include "knowledge/aspects/profile.hpp"

#include "analysis/findings/findings.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::knowledge {
using problems::Domain;
using problems::Value;
namespace {

const Domain* domain_in(const Profile& profile, std::string_view name)
{
    const auto slot = profile.space ? profile.space->find_parameter(name) : std::nullopt;
    return slot ? &profile.space->parameters()[*slot].domain : nullptr;
}

bool are_near_in(const Domain& domain, Value own, Value other, double near_share)
{
    const auto first = domain.find(own);
    const auto second = domain.find(other);
    if (!first || !second || !domain.is_ordered() || domain.size() <= analysis::k_most_levels) {
        return false;
    }
    const auto a = static_cast<double>(domain.rank(*first));
    const auto b = static_cast<double>(domain.rank(*second));
    const double extent = domain.start() == Domain::Start::pareto ? a + b : static_cast<double>(domain.size());
    return std::abs(a - b) <= near_share * extent;
}

void adopt_near_values(Profile& profile, std::span<const Profile> earlier, double near_share)
{
    for (RankedAssignment& own : profile.ranking) {
        const Domain* domain = domain_in(profile, own.name);
        for (const Profile& other : earlier) {
            const RankedAssignment* theirs = other.find_relevant(own.name);
            if (domain != nullptr && theirs != nullptr && are_near_in(*domain, own.value, theirs->value, near_share)) {
                own.value = theirs->value;
                break;
            }
        }
    }
}

} // namespace

std::string describe_aspects(const Aspects& aspects)
{
    std::vector<std::string> parts;
    for (const auto& [name, value] : aspects) {
        parts.push_back(fmt::format("{}={}", name, value));
    }
    return support::join(parts, ", ");
}

const RankedAssignment* Profile::find(std::string_view name) const
{
    const auto found = std::find_if(ranking.begin(), ranking.end(), [&](const auto& one) { return one.name == name; });
    return found == ranking.end() ? nullptr : &*found;
}

const RankedAssignment* Profile::find_relevant(std::string_view name) const
{
    const RankedAssignment* found = find(name);
    return found != nullptr && found->rank <= k_last_relevant_rank ? found : nullptr;
}

bool Profile::has(const Aspects& some) const
{
    return std::includes(aspects.begin(), aspects.end(), some.begin(), some.end());
}

bool Profile::could_choose(const RankedAssignment& assignment) const
{
    const Domain* domain = domain_in(*this, assignment.name);
    return !space || (domain != nullptr && domain->size() > 1 && domain->find(assignment.value));
}

Profile profile_of(std::string label, Aspects aspects, const analysis::Relevance& relevance)
{
    Profile profile{std::move(label), std::move(aspects)};
    for (const analysis::Score& score : relevance.scores) {
        if (score.is_supported && profile.find(score.name) == nullptr) {
            const int rank = 1 + (relevance.class_of(score) - 1) * analysis::k_default_classes / relevance.classes;
            profile.ranking.push_back({score.name, score.value, rank});
        }
    }
    return profile;
}

Profiles profiles_of(std::span<const RelatedProblem> related, const AspectOptions& options)
{
    Profiles profiles;
    for (const RelatedProblem& problem : related) {
        const analysis::Relevance relevance = analysis::relevance_of(problem.selection, problem.readings);
        if (relevance.shortage) {
            profiles.shortages.push_back(fmt::format("{} is left out: {}", problem.label, *relevance.shortage));
            continue;
        }
        Profile profile = profile_of(problem.label, problem.aspects, relevance);
        profile.space = problem.selection.problem.space;
        std::erase_if(profile.ranking, [&](const RankedAssignment& one) { return !profile.could_choose(one); });
        adopt_near_values(profile, profiles.usable, options.near_share);
        profiles.usable.push_back(std::move(profile));
    }
    return profiles;
}

} // namespace lamarck::knowledge
