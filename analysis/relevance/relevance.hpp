#pragma once

#include "analysis/evidence.hpp"

/// The relevance of assignments, after Haspel's thesis, section 4.
namespace lamarck::analysis {

constexpr int k_heuristics = 3;
constexpr int k_default_classes = 3;
constexpr int k_most_classes = 100;

/// A parameter's good value, and how much it matters: a line of a `.relevance` file.
struct Score {
    int points = 0; ///< With k classes, from 3 to 3 k.
    std::string name;
    problems::Value value;    ///< Of a band of values, the one in its best trial.
    bool is_constant = false; ///< All working trials share it.
    bool is_supported = true; ///< False if the estimated effects do not show that the parameter matters.
    bool is_in_best = true;   ///< The best trial has this value.

    bool operator==(const Score&) const = default;
};

/// Where good trials end: the first parameter that is no constant has one value in them.
struct Threshold {
    double cost = 0; ///< Of the worst good trial.
    std::size_t trials = 0;
};

struct Relevance {
    int classes = k_default_classes;
    std::vector<Score> scores; ///< Most relevant first. A parameter that no working trial was free to set has none.
    std::optional<Threshold> threshold;
    std::optional<std::string> shortage; ///< Why there are no scores.

    /// Null if the parameter has no score.
    const Score* find(std::string_view name) const;

    /// 1 for the top class: of three, 8 and 9 points; then 5 to 7; then the rest.
    int class_of(const Score& score) const { return classes + 1 - (score.points + 1) / k_heuristics; }
};

/// The score as published. In the history of a search, it also rewards values that were merely inherited.
Relevance published_relevance(const Evidence& evidence, int classes = k_default_classes);

/// What to fix for the best `count` classes that hold more than constants, and the constants. It names parameters
/// only, leaves out what is not supported, and agrees with the best trial, so it never contradicts the constraints.
problems::Assignment top_classes(const Relevance& relevance, int count);

} // namespace lamarck::analysis
