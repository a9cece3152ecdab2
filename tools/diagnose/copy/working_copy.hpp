#pragma once

#include "evaluator/problem/resolved_problem.hpp"
#include "tools/diagnose/copy/request.hpp"
#include "tools/project/protection.hpp"

/// The user's problem, changed so that it cannot touch their files and so that its compilers can be wrapped.
namespace lamarck::tools::diagnose {

/// Subfolders of a diagnosis's folder (tree, sources) and of each evaluation's (tree, rewritten).
constexpr std::string_view k_tree_folder = "tree";
constexpr std::string_view k_sources_folder = "sources";
constexpr std::string_view k_rewritten_folder = "rewritten";

struct WorkingCopy {
    std::filesystem::path folder;                 ///< The diagnosis's own.
    std::filesystem::path tree;                   ///< The user's folder of which it has a copy.
    std::vector<std::filesystem::path> originals; ///< The user's files that a build may have taken copies of.

    /// The problem, for a file in `folder`, with the diagnosed configuration as its baseline.
    support::Json document;

    project::Protection protection;
    bool has_tree = false;                      ///< Each evaluation gets a copy of the tree.
    project::Words excluded;                    ///< The user's patterns for what is not copied.
    std::vector<std::size_t> stages_to_confine; ///< The user's stages, unless they have a "confine" of their own.
};

/// Which stages find the excluded files at their absolute paths.
struct ExcludedFiles {
    bool are_shown_to_builds = false; ///< They may be what must not be compiled.
    bool are_shown_to_run = true;     ///< They are mostly its input data.
};

/// Writes "confine" into the document's stages, or changes it there.
void confine_stages(WorkingCopy& copy, ExcludedFiles excluded);

/// Copies the tree, and confines the commands to each evaluation's own copy of that copy. They get wrappers for the
/// compilers that they name by their paths. Throws InputError.
WorkingCopy make_working_copy(const Request& request, const evaluator::ResolvedProblem& resolved,
                              const problems::Assignment& baseline, const std::filesystem::path& folder);

/// A document's stages in the order of its procedure's. Those that ExaStencils's block leaves out are added.
std::vector<support::Json*> stages_of(support::Json& document);

} // namespace lamarck::tools::diagnose
