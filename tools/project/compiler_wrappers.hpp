#pragma once

#include "tools/project/compiler.hpp"

#include <functional>

/// A wrapper is a shell script with a compiler's name. In a folder at the front of a build's PATH, it receives the
/// calls of that compiler, except those that name the compiler by its path.
namespace lamarck::tools::project {

/// This process's PATH, or the system's folders if it has none.
std::string inherited_path();

/// The names of the compilers in the folders of a PATH.
Words compilers_on(const std::string& path);

/// Writes an executable file, and makes its folder if that is missing.
void write_script(const std::filesystem::path& file, std::string_view text);

/// From a compiler's name to the shell commands of its wrapper.
using WrapperBody = std::function<std::string(const std::string& compiler)>;

/// Writes a wrapper into `folder` for each compiler on the PATH `path`.
void write_wrappers(const std::filesystem::path& folder, const std::string& path, const WrapperBody& body_for);

/// A folder of wrappers that log each call and pass it on, to learn which compilers even a silent build calls.
class CompilerLog {
public:
    /// Added to the flags, so that the log shows which calls get them.
    static constexpr std::string_view k_mark = "-DLAMARCK_TRIAL";

    struct Call {
        std::string compiler;
        Language language = Language::c;
        bool has_flags = false;
        std::string later_level; ///< An -O that comes after the flags; empty if there is none.
    };

    explicit CompilerLog(std::filesystem::path folder);

    const std::filesystem::path& folder() const { return m_folder; }

    /// The calls that compiled a source file.
    std::vector<Call> calls() const;

    /// Whether programs were linked, and none of them with the flags.
    bool links_without_flags() const;

private:
    std::filesystem::path m_folder;
};

/// The calls of compilers that a build's command or output shows.
std::vector<CompilerLog::Call> calls_in(std::string_view text);

} // namespace lamarck::tools::project
