#pragma once

#include <filesystem>
#include <optional>
#include <string>

/// SQLite's journal and the write lock are found by the database's name, and stay behind when it is renamed. So the
/// writer notes that name in an extended attribute, which goes with the file. Where the file system has none, these
/// functions do nothing.
namespace lamarck::results {

/// For the holder of the write lock.
void set_writer_mark(const std::filesystem::path& database);
void remove_writer_mark(const std::filesystem::path& database);

/// To be called before a database is opened. If it has just been renamed, or has taken the name of one that was, this
/// gives the writer a moment to follow. If that writer was killed first, it fetches the journal from the old name.
/// Gives the other name under which a writer still holds the file, as through a hard link.
std::optional<std::filesystem::path> settle_rename(const std::filesystem::path& database);

} // namespace lamarck::results
