#pragma once

#include "problems/outcome.hpp"

#include <filesystem>

/// Telling a full disk from a bad configuration.
namespace lamarck::search {

/// Whether a message or a log has the system's words for a full disk or a used-up quota.
bool mentions_full_disk(std::string_view text);

/// The work folder, or the folder for temporary files, if lack of room there may have caused a failure: nothing can be
/// written now, or the stage complains of it and little is free. A failed compiler removes what it has written.
std::optional<std::filesystem::path> find_full_folder(const problems::Outcome& failure,
                                                      const std::filesystem::path& work_folder);

} // namespace lamarck::search
