#include "results/input_records.hpp"

#include "results/columns.hpp"
#include "support/numbers.hpp"
#include "support/secrets.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/core.h>

namespace lamarck::results {
using problems::FileState;
using problems::InputRecord;
namespace {

/// In the order of FileState::Kind.
constexpr std::array<std::string_view, 6> k_file_kinds{"missing", "file", "folder", "listing", "link", "other"};
constexpr std::string_view k_output_kind = "output";
constexpr std::string_view k_built_kind = "built";

/// No name has a slash, so a slash can separate them. The lone slash of k_subfolder becomes an empty name.
template <typename Names>
std::string join_with_slashes(const Names& names)
{
    std::string text;
    for (const std::string& name : names) {
        text += (name == problems::k_subfolder ? "" : name) + "/";
    }
    return text;
}

std::vector<std::string> split_at_slashes(std::string_view text)
{
    std::vector<std::string> names;
    for (std::size_t end = 0; (end = text.find('/')) != std::string_view::npos; text.remove_prefix(end + 1)) {
        names.emplace_back(end == 0 ? problems::k_subfolder : text.substr(0, end));
    }
    return names;
}

/// A line for each, since a name need not be valid in JSON.
std::string variables_text(const problems::Variables& variables)
{
    std::string text;
    for (const auto& [name, digest] : variables) {
        text += fmt::format("{}={}\n", name, digest);
    }
    return text;
}

problems::Variables variables_from(std::string_view text)
{
    problems::Variables variables;
    for (const std::string_view line : support::split_lines(text)) {
        if (const std::size_t equals = line.find('='); equals != std::string_view::npos) {
            variables.emplace(line.substr(0, equals), support::parse_integer(line.substr(equals + 1)).value_or(0));
        }
    }
    return variables;
}

FileState state_from(const Rows& row)
{
    const auto kind = std::find(k_file_kinds.begin(), k_file_kinds.end() - 1, row.text(1)) - k_file_kinds.begin();
    const std::vector<std::string> suffixes = split_at_slashes(row.text(5));
    return {static_cast<FileState::Kind>(kind),           row.is_null(2) ? support::Digest() : digest_from(row.text(2)),
            std::bit_cast<std::uint64_t>(row.integer(3)), split_at_slashes(row.text(4)),
            {suffixes.begin(), suffixes.end()},           row.integer(6) != 0};
}

void store_path(const Connection& connection, RevisionKey revision, const InputRecord& record, const std::string& path)
{
    if (support::without_secrets(path) != path) {
        return;
    }
    const auto file = record.files.find(path);
    if (record.outputs.contains(path)) {
        connection.run("REPLACE INTO input (revision, name, kind) VALUES (?, ?, ?)",
                       {revision, path, record.built.contains(path) ? k_built_kind : k_output_kind});
    } else if (file == record.files.end()) {
        connection.run("DELETE FROM input WHERE revision = ? AND name = ?", {revision, path});
    } else {
        const FileState& state = file->second;
        const bool has_content = state.kind == FileState::Kind::file || state.kind == FileState::Kind::link;
        connection.run("REPLACE INTO input (revision, name, kind, digest, stamp, entries, suffixes, remote) "
                       "VALUES (?, ?, ?, nullif(?, ''), nullif(?, 0), nullif(?, ''), nullif(?, ''), ?)",
                       {revision, path, k_file_kinds.at(static_cast<std::size_t>(state.kind)),
                        has_content ? state.content.hex() : "", std::bit_cast<std::int64_t>(state.stamp),
                        support::without_secrets(join_with_slashes(state.entries)), join_with_slashes(state.suffixes),
                        state.is_remote ? 1 : 0});
    }
}

} // namespace

InputRecord input_record(const Reader& reader, RevisionKey revision)
{
    InputRecord record;
    if (Rows row = reader.connection().query("SELECT folder, gap, variables FROM revision WHERE id = ?", {revision});
        row.next()) {
        record.problem_folder = row.text(0);
        record.gap = row.text(1);
        record.variables = row.is_null(2) ? std::nullopt : std::optional(variables_from(row.text(2)));
    }
    for (Rows row = reader.connection().query("SELECT name, kind, digest, stamp, entries, suffixes, remote FROM input "
                                              "WHERE revision = ? ORDER BY name",
                                              {revision});
         row.next();) {
        if (row.text(1) == k_output_kind) {
            record.outputs.emplace(row.text(0));
        } else if (row.text(1) == k_built_kind) {
            record.built.insert(*record.outputs.emplace(row.text(0)).first);
        } else {
            record.files.emplace_hint(record.files.end(), row.text(0), state_from(row));
        }
    }
    return record;
}

void store_input_record(const Connection& connection, RevisionKey revision, const InputRecord& record)
{
    connection.run("DELETE FROM input WHERE revision = ?", {revision});
    connection.run("UPDATE revision SET variables = ? WHERE id = ?",
                   {record.variables ? std::optional(variables_text(*record.variables)) : std::nullopt, revision});
    std::vector<std::string> paths(record.outputs.begin(), record.outputs.end());
    for (const auto& [path, state] : record.files) {
        paths.push_back(path);
    }
    update_input_record(connection, revision, record, paths);
}

void update_input_record(const Connection& connection, RevisionKey revision, const InputRecord& record,
                         const std::vector<std::string>& paths)
{
    connection.run("UPDATE revision SET folder = ?, gap = nullif(?, '') WHERE id = ?",
                   {record.problem_folder, support::without_secrets(record.gap), revision});
    for (const std::string& path : paths) {
        store_path(connection, revision, record, path);
    }
}

std::optional<std::vector<std::string>> used_names(const Reader& reader, RevisionKey revision)
{
    Rows row = reader.connection().query("SELECT used FROM revision WHERE id = ? AND used NOT NULL", {revision});
    if (!row.next()) {
        return std::nullopt;
    }
    const std::string text(row.text(0));
    const auto lines = support::split_lines(text);
    std::vector<std::string> names(lines.begin(), lines.end());
    std::sort(names.begin(), names.end());
    return names;
}

void store_used_names(const Connection& connection, RevisionKey revision, const std::vector<std::string>& names)
{
    connection.run("UPDATE revision SET used = ? WHERE id = ? AND used IS NULL",
                   {support::without_secrets(support::join(names, "\n")), revision});
}

void store_cause(const Connection& connection, RevisionKey revision, const std::string& cause)
{
    connection.run("UPDATE revision SET cause = ? WHERE id = ?", {support::without_secrets(cause), revision});
}

std::string why_separate(const Revision& other, const Revision& shown)
{
    const std::string declared = support::join(differences(other.provenance, shown.provenance), "; ");
    const Revision& later = other.key < shown.key ? shown : other;
    return !declared.empty()     ? declared
           : later.cause.empty() ? "their stages have used other files or variables"
                                 : fmt::format("revision {} began because {}", number_of(later.key), later.cause);
}

} // namespace lamarck::results
