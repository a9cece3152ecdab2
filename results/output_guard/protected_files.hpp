#pragma once

#include "results/output_guard/guard.hpp"

namespace lamarck::results {

struct ProtectedFile {
    std::filesystem::path file;
    std::string role; ///< "an input of the results in lamarck.db".
    bool is_problem = false;
};

/// The problem files that `inputs` name or hold, what those extend and read, and the inputs of stored results.
/// Files that cannot be read are passed over, since the command will say what is wrong with them.
std::vector<ProtectedFile> protected_files(const CommandInputs& inputs);

/// Likewise for the databases (`*.db`) and problem files (`*.json`) in a folder.
std::vector<ProtectedFile> protected_files_of_folder(const std::filesystem::path& folder);

} // namespace lamarck::results
