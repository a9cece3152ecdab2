#include "results/migration.hpp"

#include "results/columns.hpp"
#include "results/input_records.hpp"
#include "results/storage/schema.hpp"
#include "support/formats/json_field.hpp"

#include <fmt/core.h>

namespace lamarck::results {
namespace fs = std::filesystem;
namespace {

/// Schema 1 has inputs that were guessed from the commands. Its files stay on record, so that a change to one is still
/// named. The programs that it found on the PATH have no path there.
void move_guessed_inputs(const Connection& connection, RevisionKey revision, const fs::path& problem_folder)
{
    problems::InputRecord record{.problem_folder = problem_folder,
                                 .gap = "lamarck 0.1.0 did not observe what stages use"};
    std::vector<problems::Input> declared;
    if (Rows row = connection.query("SELECT inputs FROM revision WHERE id = ?", {revision}); row.next()) {
        const support::Json inputs = json_from(row.text(0));
        for (const support::JsonField& input : support::JsonField(inputs).items()) {
            const std::string name = input.at("name").text();
            const support::Digest content = digest_from(input.at("digest").text());
            if (!input.at("inferred").boolean()) {
                declared.push_back({name, content});
            } else if (!name.starts_with("program:")) {
                record.files[(problem_folder / name).lexically_normal()] = {problems::FileState::Kind::file, content};
            }
        }
    }
    connection.run("UPDATE revision SET inputs = ? WHERE id = ?", {inputs_text(declared), revision});
    store_input_record(connection, revision, record);
}

void migrate_from_1(const Connection& connection)
{
    connection.execute(std::string(k_additions_of_schema_2));
    std::map<RevisionKey, fs::path> measured;
    for (Rows row = connection.query(
             "SELECT revision, file FROM search WHERE kind = 'tune' AND coalesce(json_extract("
             "definition, '$.stages'), json_extract(definition, '$.exastencils')) NOT NULL ORDER BY turn");
         row.next();) {
        measured[RevisionKey{row.integer(0)}] = fs::path(row.text(1)).parent_path();
    }
    for (const auto& [revision, problem_folder] : measured) {
        move_guessed_inputs(connection, revision, problem_folder);
    }
}

} // namespace

void migrate(const Connection& connection)
{
    Transaction transaction(connection, Transaction::Kind::write);
    if (schema_version(connection) == 1) {
        migrate_from_1(connection);
    }
    connection.execute(fmt::format("PRAGMA user_version = {}", k_schema_version));
    transaction.commit();
}

} // namespace lamarck::results
