#pragma once

#include <filesystem>

namespace lamarck::results {

/// Whether a file starts as SQLite's do, for commands that take either a database or another kind of file.
/// A pipe is left unread. Throws InputError if the file cannot be read.
bool is_database(const std::filesystem::path& file);

/// Likewise, whether it starts as a write-ahead log or a rollback journal does.
bool is_journal(const std::filesystem::path& file);

} // namespace lamarck::results
