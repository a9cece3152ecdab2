#pragma once

#include <filesystem>
#include <functional>

namespace lamarck::support {

/// `file` if nothing has that name, or else the first such of `report-2.html`, `report-3.html` and so on.
/// A name also counts as free if `may_replace` says so of the file that has it.
std::filesystem::path free_name(const std::filesystem::path& file,
                                const std::function<bool(const std::filesystem::path&)>& may_replace = {});

} // namespace lamarck::support
