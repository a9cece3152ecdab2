#pragma once

#include "analysis/relevance/relevance.hpp"
#include "knowledge/family.hpp"

/// Knowledge by aspects, after Haspel's thesis, section 5.
namespace lamarck::knowledge {

/// Values by name, such as `dimension` and `2D`.
using Aspects = std::map<std::string, std::string>;

/// `coefficients=const, dimension=2D`.
std::string describe_aspects(const Aspects& aspects);

/// Assignments of a lower rank are no knowledge.
constexpr int k_last_relevant_rank = 2;

struct RankedAssignment {
    std::string name;
    problems::Value value;
    int rank = 1; ///< Of nine points, 8 and 9 are rank 1, 5 to 7 rank 2, and the rest rank 3.
};

/// What mattered in one problem.
struct Profile {
    std::string label;
    Aspects aspects;
    std::vector<RankedAssignment> ranking;
    std::optional<problems::Space> space; ///< Unknown for a `.relevance` file.

    /// Null if it says nothing of the parameter.
    const RankedAssignment* find(std::string_view name) const;

    /// Likewise, and if that is of too low a rank.
    const RankedAssignment* find_relevant(std::string_view name) const;
    bool has(const Aspects& some) const;

    /// False where its space shows that it had no such choice.
    bool could_choose(const RankedAssignment& assignment) const;
};

Profile profile_of(std::string label, Aspects aspects, const analysis::Relevance& relevance);

struct Profiles {
    std::vector<Profile> usable;
    std::vector<std::string> shortages; ///< Why a member has none, a sentence each.
};

/// Analyses each member. In a domain so large that no two searches end on the same value, near values become one.
/// A member with more trials than `most_checked` gets the published score, which takes a hundredth of the time.
Profiles profiles_of(std::span<const RelatedProblem> members, std::size_t most_checked = SIZE_MAX);

} // namespace lamarck::knowledge
