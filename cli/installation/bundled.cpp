#include "cli/installation/bundled.hpp"

#include "support/error.hpp"
#include "support/files.hpp"

#include <fmt/core.h>

namespace lamarck::cli {
using results::NewFile;
namespace fs = std::filesystem;
namespace {

constexpr std::uint64_t k_most_bundled_bytes = 64U << 20U;

/// A build folder has links to the sources beside the program.
fs::path data_folder()
{
    std::error_code ignored;
    const fs::path home = fs::read_symlink("/proc/self/exe", ignored).parent_path();
    return fs::is_directory(home / "share/lamarck", ignored) ? home / "share/lamarck"
                                                             : (home / LAMARCK_DATA_FROM_PROGRAM).lexically_normal();
}

std::vector<std::string> stems_in(const std::string& folder)
{
    std::vector<std::string> names;
    for (const fs::path& path : support::glob(support::glob_escape((data_folder() / folder).native()) + "/*")) {
        names.push_back(path.stem());
    }
    return names;
}

fs::path installed(const fs::path& name)
{
    fs::path path = data_folder() / name;
    if (std::error_code ignored; !fs::exists(path, ignored)) {
        throw support::Failure(
            fmt::format("{} is missing; install all of lamarck, and move its folders only together", path.string()));
    }
    return path;
}

} // namespace

std::vector<std::string> example_names()
{
    return stems_in("examples");
}

std::vector<std::string> preset_names()
{
    return stems_in("presets");
}

std::vector<NewFile> example_files(const std::string& name, const fs::path& folder)
{
    const fs::path source = installed(fs::path("examples") / name);
    std::vector<NewFile> files;
    for (const fs::path& file : support::glob_files(support::glob_escape(source.native()))) {
        if (file.parent_path().filename() != "__pycache__") {
            files.push_back({folder / file.lexically_relative(source), support::read_file(file, k_most_bundled_bytes)});
        }
    }
    return files;
}

NewFile preset_file(const std::string& name, const fs::path& problem)
{
    return {problem, support::read_file(installed(fs::path("presets") / (name + ".json")), k_most_bundled_bytes)};
}

} // namespace lamarck::cli
