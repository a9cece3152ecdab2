#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lamarck::evaluator {

/// What one run of a stage has printed and written, and what it was given.
struct RunOutput {
    struct Source {
        enum class Kind : std::uint8_t { out, err, file };

        Kind kind = Kind::out;
        std::string file;
        std::string text; ///< Of a binary file, a digest.
        bool is_binary = false;
        bool is_partial = false; ///< Of a stream whose middle is gone.
    };

    std::vector<Source> sources;
    std::map<std::string, std::string> given; ///< Options, variables, folder and host, which the run may echo.
    double seconds = 0;
    double cpu_seconds = 0;
};

/// What runs are compared with: the baseline's first run of each stage, and what its further runs have shown to vary.
struct OutputReference {
    std::string baseline; ///< Its values, as a text.
    std::map<std::string, RunOutput> stages;

    /// By a key for a field, a kind of line or a file: how far it may differ, relatively. Nothing means in any way.
    std::map<std::uint64_t, std::optional<double>> varying;

    /// As it is stored.
    std::string text() const;

    /// Nothing for any other text, such as the bare output that release 0.1.0 has stored.
    static std::optional<OutputReference> from_text(std::string_view text);
};

/// "the standard output", "results.txt".
std::string name_of(const RunOutput::Source& source);

} // namespace lamarck::evaluator
