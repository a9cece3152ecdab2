#pragma once

#include "problems/inputs/record.hpp"
#include "results/reader.hpp"

/// What the stages of a revision were seen to depend on. Writing needs the writer's connection and transaction.
namespace lamarck::results {

/// Empty for results that lamarck has not measured itself.
problems::InputRecord input_record(const Reader& reader, RevisionKey revision);

/// Replaces the stored record.
void store_input_record(const Connection& connection, RevisionKey revision, const problems::InputRecord& record);

/// Stores the record's `gap`, and what it now says of these paths.
void update_input_record(const Connection& connection, RevisionKey revision, const problems::InputRecord& record,
                         const std::vector<std::string>& paths);

/// The names in its folder that the first observed run has used, sorted; nothing if there was no such run.
std::optional<std::vector<std::string>> used_names(const Reader& reader, RevisionKey revision);

/// Does nothing if the revision has them.
void store_used_names(const Connection& connection, RevisionKey revision, const std::vector<std::string>& names);

/// Notes why a revision's results do not go with those before it.
void store_cause(const Connection& connection, RevisionKey revision, const std::string& cause);

/// Why two revisions of one problem are kept apart.
std::string why_separate(const Revision& other, const Revision& shown);

} // namespace lamarck::results
