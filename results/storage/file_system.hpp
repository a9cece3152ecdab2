#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <optional>
#include <string>

namespace lamarck::results {

/// The name of a file system that several hosts may share, by the number that statfs gives it. Nothing only
/// for those that are known to be local.
std::optional<std::string> network_file_system(std::uint32_t magic);

/// Whether the table of an NFS server, in which each line starts with a folder, lets other hosts mount this one.
bool is_exported(const std::filesystem::path& folder, std::istream&& exports);

/// Why a database, which need not exist yet, must not have a write-ahead log: "is on a network file system (NFS)".
/// Nothing on a local disk, unless LAMARCK_JOURNAL is `rollback`. Throws InputError for other values of that variable.
std::optional<std::string> why_shared(const std::filesystem::path& database);

/// A file beside the one that `database` leads to: its name with `suffix`.
std::filesystem::path side_file(const std::filesystem::path& database, const std::string& suffix);

} // namespace lamarck::results
