#pragma once

namespace lamarck::results {

/// How long a commit waits for those who are reading.
constexpr double k_readers_grace_seconds = 5;

/// The name of an SQLite VFS that gives the writer priority over readers.
///
/// With a rollback journal, a commit needs all readers to leave, so one forgotten cursor in a notebook would stop a
/// search for the night. Here the commit keeps new readers out, waits that long, and then goes ahead. The file
/// stays sound, but a reader that stays longer may see a mixture of old and new pages.
///
/// Nor does a commit fail because the database or its folder is renamed while it is under way.
const char* writer_priority_vfs();

} // namespace lamarck::results
