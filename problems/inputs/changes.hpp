#pragma once

#include "problems/inputs/record.hpp"

namespace lamarck::problems {

struct FileChange {
    enum class Kind { changed, gone, appeared };

    std::string path;
    Kind kind = Kind::changed;
};

/// How the files on this machine differ from the record. Outputs and lamarck's own files do not count.
/// An unchanged file costs one `stat`.
std::vector<FileChange> file_changes(const InputRecord& record);

/// The same for what both records have.
std::vector<FileChange> file_changes(const InputRecord& earlier, const InputRecord& later);

/// As phrases like "cost.h has changed", those in the problem's folder first. Of very many, only the first are named.
std::vector<std::string> describe(std::vector<FileChange> changes, const InputRecord& record);

/// Whether it belongs to the operating system, of which a cluster's login node may have another version.
bool is_system_file(std::string_view path);

} // namespace lamarck::problems
