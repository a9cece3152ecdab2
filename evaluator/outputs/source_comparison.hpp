#pragma once

#include "evaluator/outputs/echoes.hpp"
#include "problems/outcome.hpp"
#include "problems/protocol.hpp"

namespace lamarck::evaluator {

constexpr std::size_t k_most_differences = 50;

struct Mismatch {
    std::uint64_t key = 0; ///< In OutputReference::varying.
    problems::OutputDifference difference;
    bool is_rounding = false; ///< Small enough to be a rounding error, so the field stays a result.
};

using Mismatches = std::vector<Mismatch>;

struct ComparisonContext {
    const problems::OutputRule& rule;
    const OutputReference& reference;
    const RunOutput& baseline;
    const RunOutput& run;
    const Echoes& echoes;
    bool is_learning; ///< Then all mismatches are wanted.
};

/// Matches the lines of two texts by their shapes, and compares their fields. `key` is that of the baseline's source.
Mismatches compare_source(const ComparisonContext& context, const RunOutput::Source& expected, std::uint64_t key,
                          const RunOutput::Source& actual);

/// What comes before a place in that source, as in "results.txt: line 3 has ...".
std::string place_prefix(const RunOutput::Source& source);

} // namespace lamarck::evaluator
