#pragma once

#include "analysis/relevance/relevance.hpp"
#include "knowledge/family.hpp"

/// Knowledge by aspects, after Haspel's thesis, section 5.
namespace lamarck::knowledge {

/// `coefficients=const, dimension=2D`.
std::string describe_aspects(const Aspects& aspects);

/// Assignments of a lower rank are ignored.
constexpr int k_last_relevant_rank = 2;

struct AspectOptions {
    /// In a large ordered domain, values count as one if they are within this share of its size, or with a Pareto
    /// start, of the sum of their ranks.
    double near_share = 0.1;

    /// For each problem that ranks an assignment far lower, this many must agree, or the assignment is doubtful. The
    /// thesis compares three problems; among many, one such problem is to be expected.
    std::size_t agreeing_per_far_lower = 4;
};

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

    /// Also null if the assignment's rank is too low.
    const RankedAssignment* find_relevant(std::string_view name) const;
    bool has(const Aspects& some) const;

    /// False where its space shows that it had no such choice.
    bool could_choose(const RankedAssignment& assignment) const;
};

Profile profile_of(std::string label, Aspects aspects, const analysis::Relevance& relevance);

struct Profiles {
    std::vector<Profile> usable;
    std::vector<std::string> shortages; ///< Why a problem has none, a sentence each.
};

/// Analyses each problem. In a domain so large that no two searches end on the same value, near values become one.
Profiles profiles_of(std::span<const RelatedProblem> related, const AspectOptions& options = {});

} // namespace lamarck::knowledge
