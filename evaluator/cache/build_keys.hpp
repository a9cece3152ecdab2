#pragma once

#include "evaluator/plan/plan.hpp"
#include "problems/provenance.hpp"

/// The parts of a cache key: what determines a stage's result and is known before it runs.
namespace lamarck::evaluator {

/// For each stage, a digest of what it uses beside its plan: the platform, its declared inputs, how its metrics are
/// read, and the variables that it inherits from this process.
std::vector<support::Digest> stage_dependency_digests(const problems::Problem& problem,
                                                      const problems::Procedure& procedure,
                                                      const problems::Provenance& provenance);

/// A text that is equal for two plans that do the same in their folders.
std::string portable_text(const StagePlan& plan, const std::filesystem::path& folder);

} // namespace lamarck::evaluator
