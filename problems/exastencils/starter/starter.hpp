#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace lamarck::problems {

/// Relative paths start at the working directory, those in `generator` too.
struct StarterRequest {
    std::filesystem::path settings;
    std::filesystem::path knowledge;
    std::filesystem::path platform;
    std::filesystem::path output;

    /// The command without the three files. If empty: java with the nearest `Compiler/Compiler.jar` at or above the
    /// settings or the working directory, or else with a placeholder.
    std::vector<std::string> generator;

    /// Where the user runs the generator. By default the first of the working directory, the settings' folder and
    /// those above it from which the layer files are found.
    std::optional<std::filesystem::path> directory;
    std::size_t cpus = 1; ///< For ranks times threads.

    /// The vector instructions that the machine has, as the generator names them. The widest come last.
    std::vector<std::string> instruction_sets;
    std::int64_t proxy_levels = 0; ///< How many levels fewer the proxy has; with 0 there is none.

    /// Names with their values. Each is a `{name}` in the three paths, or else a key of the knowledge file.
    std::vector<std::pair<std::string, std::vector<std::string>>> variants;
};

struct Starter {
    std::string text; ///< A problem file to be saved at `output`.

    /// The file that it extends for each variant, and its content.
    std::vector<std::pair<std::filesystem::path, std::string>> variant_files;
    std::vector<std::string> notes;            ///< What was left out or changed, and why.
    std::vector<std::filesystem::path> inputs; ///< The user's files that were read.
};

/// A problem for a user's ExaStencils files, whose baseline is the user's own configuration as far as the machine can
/// run it. Writes nothing. Throws InputError if a file is missing or malformed.
Starter exastencils_starter(const StarterRequest& request);

} // namespace lamarck::problems
