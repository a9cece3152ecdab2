#pragma once

#include "analysis/findings/findings.hpp"

/// Testing the findings by changing one assignment of the best configuration at a time.
namespace lamarck::analysis {

struct Variant {
    std::string name;
    problems::Value value; ///< In the best configuration.
    problems::Value replacement;

    /// The best configuration's with that change. A parameter that it makes active has its best value.
    /// Nothing if the constraints allow no other value that was tried.
    std::optional<problems::Assignment> values;
};

/// For up to `count` parameters that are active in `best`, the most relevant first. Inert ones are passed over.
/// The replacement is expected to do harm that is plain to measure, and no more than that. The findings need effects.
std::vector<Variant> plan_variants(const problems::Space& space, const problems::Configuration& best,
                                   const Findings& findings, std::size_t count);

enum class VariantConclusion : std::uint8_t {
    confirmed,     ///< The replacement is worse.
    refuted,       ///< It is better.
    no_difference, ///< The runs show none, or less than 1 %.
    fails,         ///< It does not work.
    untestable     ///< The assignment cannot change alone.
};

const std::string& name_of(VariantConclusion conclusion);

struct VariantResult {
    VariantConclusion conclusion = VariantConclusion::untestable;
    std::optional<models::Interval> change; ///< Of the objective's value, by the replacement.
    bool is_relative = true;                ///< As in Effects.
};

/// From the costs of fresh runs, of which each side needs one. A single run of each is taken as exact. Otherwise the
/// intervals of `tests` such results hold together with 95 % confidence.
VariantResult compare_variant(std::span<const double> best, std::span<const double> variant,
                              problems::Direction direction, std::size_t tests);

} // namespace lamarck::analysis
