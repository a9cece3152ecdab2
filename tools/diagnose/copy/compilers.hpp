#pragma once

#include "support/formats/json.hpp"

#include <filesystem>

/// The compiler wrappers of `diagnose`, which call the real compilers through the script `compile`.
namespace lamarck::tools::diagnose {

/// Writes `compile` and a wrapper for each compiler on the stage's PATH, and makes the stage use them.
void wrap_compilers(support::Json& stage, const std::filesystem::path& folder);

/// For compilers that are named by their absolute paths. Each gets a wrapper with a bare name, since a Makefile could
/// not call one by a path with spaces.
class NamedCompilers {
public:
    explicit NamedCompilers(const std::filesystem::path& folder);

    static bool is_any_in(std::string_view text);

    /// An argument, a variable's value or a script, with the name of a wrapper in place of each such path.
    std::string replace_in(std::string_view text);

    /// Replaces the paths in inherited variables such as CC, and puts all wrappers so far on the stages' PATH.
    void apply_to(const std::vector<support::Json*>& stages);

private:
    std::string wrapper_for(std::string_view path);

    std::filesystem::path m_folder;
};

} // namespace lamarck::tools::diagnose
