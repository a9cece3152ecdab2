#include "knowledge/aspects/attribution.hpp"

#include <algorithm>
#include <set>
#include <tuple>

namespace lamarck::knowledge {
namespace {

using Ranking = std::vector<RankedAssignment>;

/// What pairs of problems have given to one aspect.
struct PairVotes {
    Ranking assignments;
    std::size_t pairs = 0;

    void add(const Ranking& more)
    {
        assignments.insert(assignments.end(), more.begin(), more.end());
        ++pairs;
    }
};

void name_all_aspects(std::vector<Profile>& profiles)
{
    std::set<std::string> names{"platform"};
    for (const Profile& profile : profiles) {
        for (const auto& [name, value] : profile.aspects) {
            names.insert(name);
        }
    }
    for (Profile& profile : profiles) {
        for (const std::string& name : names) {
            profile.aspects.emplace(name, k_unknown_aspect);
        }
    }
}

Aspects aspects_in_both(const Aspects& one, const Aspects& other)
{
    Aspects shared;
    std::set_intersection(one.begin(), one.end(), other.begin(), other.end(), std::inserter(shared, shared.end()));
    return shared;
}

Aspects aspects_only_in(const Aspects& one, const Aspects& other)
{
    Aspects own;
    std::set_difference(one.begin(), one.end(), other.begin(), other.end(), std::inserter(own, own.end()));
    return own;
}

/// Null unless the profile finds this very value relevant.
const RankedAssignment* counterpart_in(const Profile& profile, const RankedAssignment& assignment)
{
    const RankedAssignment* theirs = profile.find_relevant(assignment.name);
    return theirs != nullptr && theirs->value == assignment.value ? theirs : nullptr;
}

Ranking typical_of(const Profile& one, const Profile& other)
{
    Ranking typical;
    std::copy_if(one.ranking.begin(), one.ranking.end(), std::back_inserter(typical), [&](const auto& own) {
        const RankedAssignment* theirs = counterpart_in(other, own);
        return own.rank <= k_last_relevant_rank && (theirs == nullptr || own.rank < theirs->rank);
    });
    return typical;
}

Ranking common_to(const Profile& one, const Profile& other)
{
    Ranking common;
    for (const RankedAssignment& own : one.ranking) {
        const RankedAssignment* theirs = counterpart_in(other, own);
        if (own.rank <= k_last_relevant_rank && theirs != nullptr) {
            common.push_back({own.name, own.value, std::max(own.rank, theirs->rank)});
        }
    }
    return common;
}

AspectKnowledge count_votes(const Aspects& aspects, const PairVotes& votes, const Attribution& attribution)
{
    const std::vector<Profile>& profiles = attribution.profiles;
    AspectKnowledge known{.aspects = aspects, .pairs = votes.pairs};
    known.problems = std::count_if(profiles.begin(), profiles.end(), [&](const auto& one) { return one.has(aspects); });
    std::map<std::string, Ranking> by_name;
    for (const RankedAssignment& vote : votes.assignments) {
        by_name[vote.name].push_back(vote);
    }
    for (const auto& [name, ranking] : by_name) {
        const RankedAssignment& best = *std::min_element(ranking.begin(), ranking.end(),
                                                         [](const auto& a, const auto& b) { return a.rank < b.rank; });
        if (std::all_of(ranking.begin(), ranking.end(), [&](const auto& one) { return one.value == best.value; })) {
            known.claims.push_back(weigh_claim(best, aspects, attribution));
        } else {
            known.disputed.push_back(name);
        }
    }
    return known;
}

/// Whether some of these aspects have the assignment already.
bool is_explained(const RankedAssignment& assignment, const Aspects& aspects, const Attribution& attribution)
{
    return std::any_of(attribution.aspects.begin(), attribution.aspects.end(), [&](const AspectKnowledge& known) {
        return aspects_only_in(known.aspects, aspects).empty() &&
               std::any_of(known.claims.begin(), known.claims.end(), [&](const Claim& claim) {
                   return claim.assignment.name == assignment.name && claim.assignment.value == assignment.value;
               });
    });
}

/// Adds what is common to all problems that have these aspects and had the choice.
void add_joint_claims(const Aspects& aspects, const PairVotes& votes, Attribution& attribution)
{
    AspectKnowledge joint = count_votes(aspects, votes, attribution);
    joint.disputed.clear();
    std::erase_if(joint.claims, [&](const Claim& claim) {
        return claim.agreeing.size() < claim.able || is_explained(claim.assignment, aspects, attribution);
    });
    const auto single = std::find_if(attribution.aspects.begin(), attribution.aspects.end(),
                                     [&](const AspectKnowledge& known) { return known.aspects == aspects; });
    if (single != attribution.aspects.end()) {
        single->claims.insert(single->claims.end(), joint.claims.begin(), joint.claims.end());
    } else if (!joint.claims.empty()) {
        attribution.aspects.push_back(std::move(joint));
    }
}

struct PairComparisons {
    std::map<Aspects, PairVotes> single;
    std::map<std::pair<std::size_t, Aspects>, PairVotes> joint; ///< Smaller combinations first.
};

PairComparisons compare_pairs(std::span<const Profile> profiles)
{
    PairComparisons comparisons;
    Aspects everywhere = profiles.empty() ? Aspects() : profiles.front().aspects;
    for (const Profile& profile : profiles) {
        everywhere = aspects_in_both(everywhere, profile.aspects);
        for (const auto& aspect : profile.aspects) {
            comparisons.single.try_emplace(Aspects{aspect});
        }
    }
    for (std::size_t index = 0; index < profiles.size(); ++index) {
        const Profile& one = profiles[index];
        for (const Profile& other : profiles.subspan(index + 1)) {
            const Aspects shared = aspects_in_both(one.aspects, other.aspects);
            if (shared.size() + 1 == one.aspects.size()) {
                comparisons.single[aspects_only_in(one.aspects, shared)].add(typical_of(one, other));
                comparisons.single[aspects_only_in(other.aspects, shared)].add(typical_of(other, one));
            }
            const Ranking common = common_to(one, other);
            (shared.size() == 1 ? comparisons.single[shared] : comparisons.joint[{shared.size(), shared}]).add(common);
            if (shared != everywhere) {
                Ranking& all = comparisons.joint[{everywhere.size(), everywhere}].assignments;
                all.insert(all.end(), common.begin(), common.end());
            }
        }
    }
    return comparisons;
}

} // namespace

const std::string& name_of(Certainty certainty)
{
    static const std::vector<std::string> names{"confirmed", "single", "doubtful"};
    return names[static_cast<std::size_t>(certainty)];
}

Claim weigh_claim(const RankedAssignment& assignment, const Aspects& aspects, const Attribution& attribution)
{
    Claim claim{assignment};
    for (const Profile& profile : attribution.profiles) {
        if (!profile.has(aspects) || !profile.could_choose(assignment)) {
            continue;
        }
        ++claim.able;
        if (const RankedAssignment* theirs = profile.find_relevant(assignment.name)) {
            (theirs->value == assignment.value ? claim.agreeing : claim.opposing).push_back(profile.label);
        } else if (const RankedAssignment* minor = profile.find(assignment.name)) {
            claim.far_lower += minor->value == assignment.value && minor->rank > assignment.rank + 1 ? 1 : 0;
        }
    }
    const bool are_ranks_apart = attribution.options.agreeing_per_far_lower * claim.far_lower > claim.agreeing.size();
    const bool is_doubtful = are_ranks_apart || !claim.opposing.empty() || 2 * claim.agreeing.size() < claim.able;
    claim.certainty = is_doubtful                 ? Certainty::doubtful
                      : claim.agreeing.size() > 1 ? Certainty::confirmed
                                                  : Certainty::single;
    return claim;
}

const AspectKnowledge* Attribution::find(const Aspects& wanted) const
{
    const auto found =
        std::find_if(aspects.begin(), aspects.end(), [&](const auto& known) { return known.aspects == wanted; });
    return found == aspects.end() ? nullptr : &*found;
}

Attribution attribute(std::vector<Profile> profiles, const AspectOptions& options)
{
    name_all_aspects(profiles);
    Attribution attribution{std::move(profiles), {}, options};
    const PairComparisons comparisons = compare_pairs(attribution.profiles);
    for (const auto& [aspect, votes] : comparisons.single) {
        attribution.aspects.push_back(count_votes(aspect, votes, attribution));
    }
    for (const auto& [key, votes] : comparisons.joint) {
        add_joint_claims(key.second, votes, attribution);
    }
    const auto order = [](const Claim& claim) {
        return std::tuple(claim.certainty == Certainty::doubtful, claim.assignment.rank, claim.certainty);
    };
    for (AspectKnowledge& known : attribution.aspects) {
        std::stable_sort(known.claims.begin(), known.claims.end(),
                         [&](const Claim& a, const Claim& b) { return order(a) < order(b); });
    }
    return attribution;
}

} // namespace lamarck::knowledge
