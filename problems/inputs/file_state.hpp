#pragma once

#include "problems/inputs/record.hpp"

namespace lamarck::problems {

/// What a path leads to now, without the entries of a folder. A file is read only if neither `known` nor an earlier
/// call has seen it with its present stamp. One that cannot be read is of the kind `other`. Safe to call from several
/// threads.
FileState state_of(const std::string& path, const FileState& known = {});

/// For a link itself. Of anything else it gives the kind `missing`.
FileState link_state(const std::string& path);

/// The names in a folder, sorted; none if it cannot be read.
std::vector<std::string> entries_of(const std::string& folder);

} // namespace lamarck::problems
