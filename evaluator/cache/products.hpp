#pragma once

#include "evaluator/plan/plan.hpp"

/// What a stage declares that it `produces`.
namespace lamarck::evaluator {

/// False for a stage that declares no products, or some outside the evaluation's folder. It may have effects that no
/// trace shows, such as a setting of the kernel, so it runs every time.
bool is_cacheable(const StagePlan& plan, const std::filesystem::path& folder);

/// A product that is not among the files that the stage has written, which start at the evaluation's folder.
std::optional<std::string> unwritten_product(const StagePlan& plan, const std::filesystem::path& folder,
                                             const std::vector<std::string>& written);

} // namespace lamarck::evaluator
