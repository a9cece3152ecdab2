#include "evaluator/observation/file_kinds.hpp"

#include "problems/inputs/record.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include <sys/stat.h>

namespace lamarck::evaluator {

bool is_system_state(std::string_view path)
{
    constexpr std::array k_starts{"/proc/",
                                  "/sys/",
                                  "/dev/",
                                  "/run/",
                                  "/var/run/",
                                  "/var/lib/sss/",
                                  "/etc/passwd",
                                  "/etc/group",
                                  "/etc/host",
                                  "/etc/resolv.",
                                  "/etc/nsswitch.",
                                  "/etc/machine-id",
                                  "/etc/mtab",
                                  "/etc/ld.so.cache",
                                  "/etc/slurm/",
                                  "/etc/localtime",
                                  "/var/spool/slurm",
                                  "/tmp/hsperfdata_"};
    constexpr std::array k_data_starts{"/dev/shm/", "/run/media/"};
    const auto starts = [&](std::string_view start) { return path.starts_with(start); };
    return path == "/proc" || path == "/sys" || path == "/dev" || path.ends_with("/.Xauthority") ||
           (std::any_of(k_starts.begin(), k_starts.end(), starts) &&
            std::none_of(k_data_starts.begin(), k_data_starts.end(), starts));
}

bool is_in_tool_cache(std::string_view path, std::string_view problem_folder)
{
    constexpr std::array k_names{"/__pycache__/",   "/.ccache/",           "/ccache-tmp/",        "/.nv/",
                                 "/.cache/ccache/", "/.cache/sccache/",    "/.cache/go-build/",   "/.cache/clang/",
                                 "/.cache/pocl/",   "/.cache/fontconfig/", "/.cache/matplotlib/", "/.cache/pip/"};
    const std::string folder = std::string(problem_folder) + "/";
    const auto shared = std::mismatch(path.begin(), path.end(), folder.begin(), folder.end()).first - path.begin();
    const std::string rest = std::string(path.substr(path.rfind('/', std::max<std::ptrdiff_t>(shared, 1) - 1))) + "/";
    const char* ccache = std::getenv("CCACHE_DIR");
    return std::any_of(k_names.begin(), k_names.end(),
                       [&](std::string_view name) { return support::contains(rest, name); }) ||
           (ccache != nullptr && *ccache == '/' && path.starts_with(std::string(ccache) + "/"));
}

bool is_in_user_cache(std::string_view path, std::string_view problem_folder)
{
    return support::contains(path, "/.cache/") && !support::contains(problem_folder, "/.cache/");
}

bool is_executable(const std::string& path)
{
    struct stat status {};
    return ::stat(path.c_str(), &status) == 0 && (status.st_mode & S_IXUSR) != 0;
}

const std::string& temporary_folder()
{
    static std::error_code ignored;
    static const std::string k_folder =
        std::filesystem::weakly_canonical(std::filesystem::temp_directory_path(ignored), ignored);
    return k_folder;
}

std::set<std::string> suffixes_like(const std::vector<std::string>& chosen)
{
    std::multiset<std::string> found;
    for (const std::string& name : chosen) {
        found.insert(name.ends_with('/') ? std::string(problems::k_subfolder) : problems::suffix_of(name));
    }
    std::set<std::string> suffixes(found.begin(), found.end());
    // A single file without a suffix, such as a Makefile, does not make all such files count.
    if (found.count(".") == 1) {
        suffixes.erase(".");
    }
    // A build may gather sources of several languages, and so far have found those of one.
    if (std::any_of(found.begin(), found.end(), [](const auto& one) { return source_suffixes().contains(one); })) {
        suffixes.insert(source_suffixes().begin(), source_suffixes().end());
    }
    return chosen.empty() ? std::set{std::string(problems::k_any_entry)} : suffixes;
}

const std::set<std::string>& source_suffixes()
{
    static const std::set<std::string> k_suffixes{".c",   ".C",   ".cc",  ".cpp", ".cxx", ".c++", ".cu",
                                                  ".hip", ".f",   ".F",   ".for", ".f90", ".F90", ".f95",
                                                  ".F95", ".f03", ".F03", ".f08", ".F08", ".s",   ".S"};
    return k_suffixes;
}

} // namespace lamarck::evaluator
