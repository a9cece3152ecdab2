#pragma once

#include <filesystem>
#include <string>
#include <vector>

/// The one check before a command writes a file whose name the user gave, or left to a default.
namespace lamarck::results {

enum class OutputKind {
    data,
    page,
    log,
    batch_script,
    problem ///< It may replace a problem file, so the command must ask for --force.
};

struct Output {
    std::string option;         ///< For messages, like `--output`. Empty if no option names it.
    std::filesystem::path file; ///< Empty for none.
    OutputKind kind = OutputKind::data;
    bool is_default = false; ///< The user has not named it, so it may only replace an earlier output of its kind.
};

/// What a command reads. Empty paths are passed over.
struct CommandInputs {
    std::vector<std::filesystem::path> databases;
    std::vector<std::filesystem::path> problems;
    std::vector<std::filesystem::path> files; ///< A folder stands for the files below it.

    /// For an argument that may be a database or another file.
    void add(const std::filesystem::path& file);
};

/// Throws InputError if the output is a folder, or is, under any name or link: an SQLite database or one of its side
/// files, a problem file, a file that a problem reads, an input of stored results, or an input of the command.
/// Besides the problems and databases of `inputs`, those in the current folder and in the output's count.
/// This process must not have a database open, since looking into the file would drop its locks.
void guard_output(const Output& output, const CommandInputs& inputs);

/// Likewise, and its folder must exist.
void guard_output_in_folder(const Output& output, const CommandInputs& inputs);

} // namespace lamarck::results
