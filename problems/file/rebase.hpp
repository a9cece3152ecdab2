#pragma once

#include "support/formats/json.hpp"

#include <filesystem>

namespace lamarck::problems {

/// Rewrites the paths and each `{problem_dir}` of a problem file for use from another folder. `prefix` is the relative
/// path from that folder to the file's own. Malformed parts are left for the readers to report. Throws InputError.
void rebase(support::Json& document, const std::filesystem::path& prefix);

} // namespace lamarck::problems
