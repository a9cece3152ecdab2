#pragma once

#include "evaluator/observation/footprint.hpp"
#include "evaluator/plan/plan.hpp"

#include <span>

namespace lamarck::evaluator {

/// A confined tree that the first stage copies into the evaluation's folder. Copying reads all of it, logs and notes
/// too, so an original counts as an input only once a later stage uses its copy.
class CopiedTree {
public:
    /// Whether the plan is that of such a first stage.
    static bool is_copied_by(const StagePlan& plan, const problems::Procedure& procedure);

    /// Takes the originals of what is now in `folder` out of that stage's record.
    CopiedTree(std::string tree, const std::string& folder, problems::InputRecord& record);

    /// The originals of the names that a later stage has used in the folder; see Footprint.
    problems::InputRecord originals_of(std::span<const std::string> used, std::span<const std::string> written);

private:
    std::string m_tree;
    std::map<std::string, problems::FileState> m_originals;
    std::set<std::string> m_written;
};

} // namespace lamarck::evaluator
