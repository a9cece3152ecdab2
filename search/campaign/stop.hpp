#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace lamarck::search {

struct StopReport {
    std::optional<std::string> writer; ///< "process 12 on HOST"; nothing if none was writing.
    bool has_ended = true;
};

/// Asks the process that writes the database, on any host, to stop as after Ctrl-C. Waits up to `seconds` for it.
/// Throws InputError if there is no such database, and Failure if the request cannot be written.
StopReport stop_writer(const std::filesystem::path& database, double seconds);

} // namespace lamarck::search
