#pragma once

#include "results/storage/sqlite.hpp"

namespace lamarck::results {

constexpr std::int64_t k_schema_version = 2;

/// The SQL that adds to schema 1 what schema 2 has more.
extern const std::string_view k_additions_of_schema_2;

std::int64_t schema_version(const Connection& connection);

/// Throws InputError if the file's first bytes show that it is no database, another program's or a newer lamarck's.
/// It comes before any query, for which SQLite would first recover the file from a journal.
void check_header(const Connection& connection);

/// False for a database with nothing in it. Throws InputError, having written nothing, for one of another program or
/// of a newer lamarck, and for one that lacks a table or a column of its schema.
bool has_schema(const Connection& connection);

/// Reads the whole file, and throws InputError if it is damaged.
void check_pages(const Connection& connection);

/// A private database with the schema and nothing in it.
Connection model_database();

/// Creates all tables, or none.
void create_schema(const Connection& connection);

} // namespace lamarck::results
