#include "tools/project/tree_copy.hpp"

#include "support/error.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/core.h>

namespace lamarck::tools::project {
namespace fs = std::filesystem;
using support::Json;
namespace {

// Links are followed, since a build would write through them. Times are kept, or autotools would start afresh.
// The folder around the evaluation's is left out in case a later search has its work folder in the tree.
constexpr std::string_view k_copy_script =
    R"(to=$PWD && cd "$0" && )"
    R"(find -L "$@" -type d \( -samefile "$to/.." -prune -o -print0 \) | (cd "$to" && xargs -0r mkdir -p) && )"
    R"(find -L "$@" -type d -samefile "$to/.." -prune -o -type f -print0 | )"
    R"(xargs -0r cp -L --parents --preserve=timestamps --reflink=auto -t "$to" && chmod -R u+w "$to")";

/// The test of `find` for one of exclusions_of().
Words find_test(const std::string& pattern)
{
    if (pattern.find('/') == std::string::npos) {
        return {"-name", pattern};
    }
    if (pattern.find_first_of("*?[") == std::string::npos) {
        return {"-path", pattern};
    }
    // Its wildcards would also match slashes.
    std::string deeper = "./*";
    for (auto slashes = std::count(pattern.begin(), pattern.end(), '/'); slashes > 0; --slashes) {
        deeper += "/*";
    }
    return {"-path", pattern, "!", "-path", deeper};
}

} // namespace

Json copy_stage(const TreeSpec& tree, const Protection& protection, const Words& wanted,
                const std::set<fs::path>& left_out)
{
    Words command{"sh", "-c", std::string(k_copy_script), tree.root};
    for (const std::string& path : wanted) {
        command.push_back(path == "." ? path : "./" + path);
    }
    Words patterns = exclusions_of(tree);
    std::transform(left_out.begin(), left_out.end(), std::back_inserter(patterns), pattern_for);
    command.insert(command.end(), {"!", "-path", "."});
    for (const std::string& pattern : patterns) {
        command.emplace_back(&pattern == &patterns.front() ? "(" : "-o");
        command = std::move(command) + find_test(pattern);
    }
    // -prune would ask for the status of a file, which would then count as read.
    command.insert(command.end(), {")", "(", "!", "-type", "d", "-o", "-prune", ")", "-o"});
    Json stage = Json::object({{"name", "copy"}, {"run", Json::array_of(as_templates(command))}});
    protection.keep_read_only(stage);
    return stage;
}

void copy_writable(const fs::path& file, const fs::path& target)
{
    fs::create_directories(target.parent_path());
    if (std::error_code error; !fs::copy_file(file, target, error)) {
        throw support::InputError(
            fmt::format("{}: cannot be copied: {}; leave it out with --exclude", file.string(), error.message()));
    }
    fs::permissions(target, fs::perms::owner_write, fs::perm_options::add);
    fs::last_write_time(target, fs::last_write_time(file));
    backdate_if_compiled(target);
}

void backdate_if_compiled(const fs::path& file)
{
    // No later time will do, since some trees date all their files to the first second of 1970.
    if (std::error_code missing; kind_of(file) != FileKind::other) {
        fs::last_write_time(file, std::chrono::file_clock::from_sys(std::chrono::sys_seconds()), missing);
    }
}

} // namespace lamarck::tools::project
