#pragma once

#include "tools/project/compiler.hpp"

namespace lamarck::tools::project {

/// Learns which compiler a build calls, also from a silent one: a folder for the front of the PATH with a script in
/// place of each compiler, which notes the call and passes it on. A compiler that is called by its path is not seen.
class CompilerWrappers {
public:
    /// Added to the flags, to tell the calls that get them.
    static constexpr std::string_view k_mark = "-DLAMARCK_TRIAL";

    struct Call {
        std::string compiler;
        Language language = Language::c;
        bool has_flags = false;
        std::string later_level; ///< An -O that comes after the flags; empty if there is none.
    };

    explicit CompilerWrappers(std::filesystem::path folder);

    const std::filesystem::path& folder() const { return m_folder; }

    /// Those that compiled a source file.
    std::vector<Call> calls() const;

    /// Whether it has seen programs linked, and none of them with the flags.
    bool links_without_flags() const;

private:
    std::filesystem::path m_folder;
};

/// The names of the compilers in the folders of a PATH.
Words compilers_on(const std::string& path);

/// The calls of compilers that a build's command or output shows.
std::vector<CompilerWrappers::Call> calls_in(std::string_view text);

} // namespace lamarck::tools::project
