#include "results/output_guard/guard.hpp"

#include "results/output_guard/file_kinds.hpp"
#include "results/output_guard/protected_files.hpp"
#include "results/storage/file_system.hpp"
#include "results/storage/signature.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include <fmt/core.h>

namespace lamarck::results {
namespace fs = std::filesystem;
namespace {

constexpr std::array<std::string_view, 5> k_side_file_suffixes{"-wal", "-shm", "-journal", "-lock", "-job"};
constexpr int k_most_links = 40;

/// What would be lost, as in "the database lamarck.db"; nothing if the file may be written.
using Loss = std::optional<std::string>;

/// Where a write to `file` ends up, also through a link whose target does not exist yet.
fs::path final_target(fs::path file)
{
    std::error_code ignored;
    for (int links = 0; links < k_most_links && fs::is_symlink(file, ignored); ++links) {
        file = file.parent_path() / fs::read_symlink(file, ignored);
    }
    return side_file(file, "");
}

bool is_same_file(const fs::path& a, const fs::path& b)
{
    std::error_code ignored;
    return fs::equivalent(a, b, ignored);
}

Loss database_loss(const fs::path& file, const CommandInputs& inputs)
{
    for (const fs::path& database : inputs.databases) {
        if (database.empty()) {
            continue;
        }
        const fs::path real = final_target(database);
        if (file == real || is_same_file(file, real)) {
            return "the database " + database.string();
        }
        for (const std::string_view suffix : k_side_file_suffixes) {
            if (const fs::path side = fs::path(real) += suffix; file == side || is_same_file(file, side)) {
                return "a side file of the database " + database.string();
            }
        }
    }
    for (const std::string_view suffix : k_side_file_suffixes) {
        const std::string& name = file.native();
        const fs::path owner = name.ends_with(suffix) ? name.substr(0, name.size() - suffix.size()) : "";
        if (is_database(owner)) {
            return "a side file of the database " + owner.string();
        }
    }
    return is_database(file) ? Loss("a database") : is_journal(file) ? Loss("the journal of a database") : std::nullopt;
}

bool is_earlier_output(const fs::path& file, OutputKind kind)
{
    return (kind == OutputKind::page && is_own_page(file)) || (kind == OutputKind::log && is_own_log(file)) ||
           (kind == OutputKind::batch_script && is_own_batch_script(file));
}

Loss command_input_loss(const fs::path& file, const CommandInputs& inputs)
{
    for (const auto* paths : {&inputs.files, &inputs.problems}) {
        for (const fs::path& path : *paths) {
            const std::vector<fs::path> files = support::glob_files(support::glob_escape(path.native()));
            if (std::any_of(files.begin(), files.end(), [&](const fs::path& one) { return is_same_file(file, one); })) {
                return "an input of this command";
            }
        }
    }
    return std::nullopt;
}

Loss loss_among(const fs::path& file, OutputKind kind, const std::vector<ProtectedFile>& files)
{
    const auto found = std::find_if(files.begin(), files.end(), [&](const ProtectedFile& one) {
        return !(one.is_problem && kind == OutputKind::problem) && is_same_file(file, one.file);
    });
    return found == files.end() ? std::nullopt : Loss(found->role);
}

Loss problem_loss(const fs::path& file, OutputKind kind, const CommandInputs& inputs)
{
    if (is_problem_file(file)) {
        return kind == OutputKind::problem ? std::nullopt : Loss("a problem file");
    }
    Loss loss = loss_among(file, kind, protected_files(inputs));
    // A problem that is written anew brings its own files.
    if (kind != OutputKind::problem) {
        for (const fs::path& folder : std::set{fs::current_path(), file.parent_path()}) {
            loss = loss ? loss : loss_among(file, kind, protected_files_of_folder(folder));
        }
    }
    return loss;
}

Loss loss_through(const Output& output, const CommandInputs& inputs)
{
    const fs::path file = final_target(output.file);
    if (Loss loss = database_loss(file, inputs)) {
        return loss;
    }
    std::error_code ignored;
    // A pattern among a problem's inputs may match an earlier report or log.
    if (!fs::is_regular_file(file, ignored) || is_earlier_output(file, output.kind)) {
        return std::nullopt;
    }
    if (Loss loss = command_input_loss(file, inputs)) {
        return loss;
    }
    if (Loss loss = problem_loss(file, output.kind, inputs)) {
        return loss;
    }
    return output.is_default && !fs::is_empty(file, ignored) ? Loss("a file that lamarck did not write") : std::nullopt;
}

std::string title_of(const Output& output)
{
    return output.option.empty() || output.is_default ? output.file.string()
                                                      : output.option + " " + output.file.string();
}

[[noreturn]] void refuse_place(const Output& output)
{
    throw support::InputError(title_of(output) + ": name a file in a folder that exists");
}

} // namespace

void CommandInputs::add(const fs::path& file)
{
    (is_database(file) ? databases : files).push_back(file);
}

void guard_output(const Output& output, const CommandInputs& inputs)
{
    if (output.file.empty()) {
        return;
    }
    if (std::error_code ignored; fs::is_directory(output.file, ignored)) {
        refuse_place(output);
    }
    if (const Loss loss = loss_through(output, inputs)) {
        const std::string remedy = !output.is_default      ? "choose another name"
                                   : output.option.empty() ? "move that away"
                                                           : "move that away, or give " + output.option;
        throw support::InputError(fmt::format("{} would {} {}; {}", title_of(output),
                                              output.kind == OutputKind::log ? "write into" : "replace", *loss,
                                              remedy));
    }
}

void guard_output_in_folder(const Output& output, const CommandInputs& inputs)
{
    if (std::error_code ignored;
        !output.file.empty() && !fs::is_directory(fs::absolute(output.file).parent_path(), ignored)) {
        refuse_place(output);
    }
    guard_output(output, inputs);
}

} // namespace lamarck::results
