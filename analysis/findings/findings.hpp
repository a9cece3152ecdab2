#pragma once

#include "analysis/effects/effects.hpp"
#include "analysis/effects/failures.hpp"
#include "analysis/relevance/relevance.hpp"

namespace lamarck::analysis {

/// What mattered in one problem: all that `lamarck analyze` shows.
struct Findings {
    std::size_t trials = 0;
    std::size_t working = 0;
    Relevance published;            ///< Its `shortage` says why, if there is too little data.
    Relevance relevance{};          ///< As relevance_of gives it.
    std::optional<Effects> effects; ///< Nothing if there is too little data.
    std::vector<FailureRule> failure_rules;
};

Findings analyze(const Evidence& evidence, problems::Direction direction, int classes = k_default_classes,
                 std::uint64_t seed = k_default_analysis_seed);

Findings analyze(const results::Selection& selection, std::span<const results::Reading> readings,
                 int classes = k_default_classes, std::uint64_t seed = k_default_analysis_seed);

/// The published score, with the heuristics confined to parameters whose effect the data supports.
/// It is what `lamarck analyze` shows and writes.
Relevance relevance_of(const results::Selection& selection, std::span<const results::Reading> readings,
                       int classes = k_default_classes);

} // namespace lamarck::analysis
