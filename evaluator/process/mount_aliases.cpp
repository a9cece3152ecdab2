#include "evaluator/process/mount_aliases.hpp"

#include "evaluator/process/confinement.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

#include <filesystem>
#include <fstream>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
namespace {

struct MountInfo {
    std::string device;
    fs::path root; ///< The folder of the file system that it shows.
    fs::path place;
};

std::string without_octal_escapes(std::string text)
{
    for (const auto& [escape, plain] : {std::pair{"\\040", " "}, {"\\011", "\t"}, {"\\012", "\n"}, {"\\134", "\\"}}) {
        text = support::replace_all(text, escape, plain);
    }
    return text;
}

std::vector<MountInfo> read_mount_info()
{
    std::vector<MountInfo> mounts;
    std::ifstream table("/proc/self/mountinfo");
    std::string id;
    std::string parent;
    std::string device;
    std::string root;
    std::string place;
    for (std::string rest; table >> id >> parent >> device >> root >> place && std::getline(table, rest);) {
        mounts.push_back({device, without_octal_escapes(root), without_octal_escapes(place)});
    }
    return mounts;
}

/// `path` lies in `from`.
fs::path moved_path(const fs::path& path, const fs::path& from, const fs::path& to)
{
    return path == from ? to : to / path.lexically_relative(from);
}

/// Where `other` shows the path, or a part of it, which lies on `own`. Empty if it does not.
fs::path alias_on(const MountInfo& other, const MountInfo& own, const fs::path& path)
{
    if (other.device != own.device) {
        return {};
    }
    const fs::path inner = moved_path(path, own.place, own.root);
    const fs::path common = support::lies_within(other.root.native(), inner.native()) ? other.root : inner;
    if (!support::lies_within(common.native(), other.root.native())) {
        return {};
    }
    // A later mount may hide either.
    const fs::path alias = moved_path(common, other.root, other.place);
    std::error_code ignored;
    return fs::equivalent(alias, moved_path(common, inner, path), ignored) ? alias : fs::path();
}

} // namespace

std::vector<std::string> mount_aliases(const std::vector<std::string>& paths)
{
    const std::vector<MountInfo> mounts = read_mount_info();
    std::vector<std::string> aliases;
    for (const std::string& path : paths) {
        // The table's order does not tell which mount is on top, so each that holds the path is tried.
        for (const MountInfo& own : mounts) {
            if (!support::lies_within(path, own.place.native())) {
                continue;
            }
            for (const MountInfo& other : mounts) {
                const fs::path alias = alias_on(other, own, path);
                if (alias.has_relative_path() && !support::lies_within(alias.native(), path)) {
                    aliases.push_back(alias);
                }
            }
        }
    }
    return aliases;
}

} // namespace lamarck::evaluator
