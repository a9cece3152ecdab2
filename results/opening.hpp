#pragma once

#include "results/storage/sqlite.hpp"
#include "support/error.hpp"

/// How a database is opened. A file that is damaged, foreign or too new is refused with an InputError, and neither it
/// nor its journal is changed.
namespace lamarck::results {

/// A file without tables, as a new database is for a moment.
class EmptyDatabase : public support::InputError {
public:
    using InputError::InputError;
};

/// For the holder of the write lock. Creates file and schema if need be, and sets the journal mode that is safe there.
Connection open_for_writing(const std::filesystem::path& file);

/// A connection that never blocks the writer. With a rollback journal, that is a private copy. Unless it
/// `may_checkpoint`, it leaves even a dead writer's log where it is.
Connection open_for_reading(const std::filesystem::path& file, bool may_checkpoint);

} // namespace lamarck::results
