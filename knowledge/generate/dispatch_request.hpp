#pragma once

#include "knowledge/generate/dispatch_table.hpp"

namespace lamarck::knowledge {

struct DispatchRequest {
    std::filesystem::path problem; ///< A file with variants. If empty, the stored problems give the variants.
    std::filesystem::path database;
    std::string family;                ///< May be empty with a problem file, or where the database holds one.
    std::string platform;              ///< Any part of its name. By default the problem's, or else the one used last.
    std::filesystem::path output;      ///< `.json` or `.h`; none if empty.
    std::optional<std::string> prefix; ///< Of the header's names. By default the family's name and an underscore.
};

/// Makes the table and writes it. Throws InputError, and Failure if the family has no results.
DispatchTable export_dispatch_table(const DispatchRequest& request);

} // namespace lamarck::knowledge
