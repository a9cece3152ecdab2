#pragma once

#include "evaluator/outputs/reference.hpp"
#include "problems/outcome.hpp"
#include "problems/protocol.hpp"

/// Comparing a run's output with the baseline's, field by field. Lines are matched by their shapes, so that one line
/// more or less does not shift the rest.
namespace lamarck::evaluator {

/// The places, up to a limit, where a run of the stage differs from the reference in what is a result.
/// The reference must have that stage.
std::vector<problems::OutputDifference> find_differences(const problems::OutputRule& rule,
                                                         const OutputReference& reference, const std::string& stage,
                                                         const RunOutput& run);

/// Records everything that differs in a further run of the baseline as varying. False if there is nothing new.
bool learn_variation(const problems::OutputRule& rule, OutputReference& reference, const std::string& stage,
                     const RunOutput& run);

/// Whether any source has a result.
bool compares_anything(const OutputReference& reference);

/// A phrase for each source that has a result, such as "the standard output (3 numbers, 2 other lines)".
std::vector<std::string> describe_compared(const OutputReference& reference);

} // namespace lamarck::evaluator
