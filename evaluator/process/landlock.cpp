#include "evaluator/process/landlock.hpp"

#include "evaluator/process/checked_call.hpp"
#include "support/paths.hpp"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <set>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
namespace {

// From <linux/landlock.h> and the table of system calls. The headers that we build with may be older than the kernel.
constexpr long k_landlock_create_ruleset = 444;
constexpr long k_landlock_add_rule = 445;
constexpr long k_landlock_restrict_self = 446;
constexpr unsigned k_landlock_ask_version = 1;
constexpr int k_landlock_path_beneath = 1;

using AccessRights = std::uint64_t;
constexpr AccessRights k_write_file = 1U << 1U;
constexpr AccessRights k_read_file = 1U << 2U;
constexpr AccessRights k_remove_and_make = 0x1FFU << 4U;
constexpr AccessRights k_refer = 1U << 13U;    ///< From version 2.
constexpr AccessRights k_truncate = 1U << 14U; ///< From version 3.

struct [[gnu::packed]] PathBeneath {
    AccessRights allowed = 0;
    std::int32_t descriptor = -1;
};

long landlock_version()
{
    return ::syscall(k_landlock_create_ruleset, nullptr, 0, k_landlock_ask_version);
}

bool is_unchanged_copy(const fs::path& copy, const fs::path& original)
{
    // Some file systems keep only whole seconds.
    std::error_code ignored;
    const auto time = fs::last_write_time(copy, ignored);
    const auto wanted = fs::last_write_time(original, ignored);
    return fs::file_size(copy, ignored) == fs::file_size(original, ignored) &&
           (time == wanted || time == std::chrono::floor<std::chrono::seconds>(wanted));
}

/// Adds what may be read in a folder of the tree. True if that is all of it.
bool find_readable(const Confinement& confinement, const fs::path& relative, std::vector<std::string>& readable)
{
    const std::size_t before = readable.size();
    bool is_whole = true;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(confinement.tree / relative, ignored)) {
        const fs::path name = relative / entry.path().filename();
        const fs::path copied = confinement.copy / name;
        if (entry.is_symlink(ignored)) {
            continue;
        }
        if (fs::is_directory(copied, ignored) && entry.is_directory(ignored)) {
            is_whole = find_readable(confinement, name, readable) && is_whole;
        } else if (fs::exists(copied, ignored) ? is_unchanged_copy(copied, entry.path())
                                               : matches_pattern(name, confinement.shown)) {
            readable.push_back(entry.path());
        } else {
            is_whole = false;
        }
    }
    if (is_whole) {
        readable.resize(before);
        readable.push_back(confinement.tree / relative);
    }
    return is_whole;
}

class RuleWriter {
public:
    RuleWriter(int ruleset, AccessRights handled, std::vector<std::string> protected_paths)
        : m_ruleset(ruleset), m_handled(handled), m_protected(std::move(protected_paths))
    {
        for (const std::string& path : m_protected) {
            for (fs::path above = path; above.has_relative_path(); above = above.parent_path()) {
                note_inode(above);
            }
        }
        note_inode("/");
    }

    void allow(const fs::path& path, AccessRights rights) const
    {
        const support::Descriptor file(::open(path.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
        struct stat status {};
        if (!file || ::fstat(file.get(), &status) != 0 || S_ISLNK(status.st_mode)) {
            return;
        }
        // A rule belongs to the inode, which a bind mount may also show at another path.
        rights &= m_inodes.contains({status.st_dev, status.st_ino}) && rights != k_read_file ? 0 : m_handled;
        rights &= S_ISDIR(status.st_mode) ? m_handled : k_write_file | k_read_file | k_truncate;
        if (const PathBeneath rule{rights, file.get()}; rights != 0) {
            // It fails for files of the kernel's own, which Landlock leaves alone anyway.
            ::syscall(k_landlock_add_rule, m_ruleset, k_landlock_path_beneath, &rule, 0);
        }
    }

    /// Allows everything below the path but what is protected.
    void allow_unprotected(const fs::path& path) const
    {
        const auto is_below = [&](const std::string& other) { return support::lies_within(other, path.native()); };
        if (std::none_of(m_protected.begin(), m_protected.end(), is_below)) {
            allow(path, m_handled);
        } else if (std::find(m_protected.begin(), m_protected.end(), path) == m_protected.end()) {
            for (const fs::path& child : children_of(path)) {
                allow_unprotected(child);
            }
        }
    }

private:
    /// Those on the way to a protected path are known even if the folder cannot be listed.
    std::set<fs::path> children_of(const fs::path& folder) const
    {
        std::set<fs::path> children;
        std::error_code ignored;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
            children.insert(entry.path());
        }
        for (const std::string& path : m_protected) {
            if (support::lies_within(path, folder.native())) {
                children.insert(folder / *fs::path(path).lexically_relative(folder).begin());
            }
        }
        return children;
    }

    void note_inode(const fs::path& path)
    {
        if (struct stat status{}; ::stat(path.c_str(), &status) == 0) {
            m_inodes.emplace(status.st_dev, status.st_ino);
        }
    }

    int m_ruleset;
    AccessRights m_handled;
    std::vector<std::string> m_protected;
    std::set<std::pair<dev_t, ino_t>> m_inodes; ///< Of the protected paths and the folders above them.
};

} // namespace

bool LandlockRuleset::is_available()
{
    return landlock_version() >= 1;
}

LandlockRuleset::LandlockRuleset(const Confinement& confinement)
{
    std::vector<std::string> paths = confinement.protected_paths();
    std::vector<std::string> readable;
    const bool hides_files = !confinement.copy.empty() && !find_readable(confinement, "", readable);
    const long version = landlock_version();
    const AccessRights handled = k_write_file | k_remove_and_make | (version >= 2 ? k_refer : 0) |
                                 (version >= 3 ? k_truncate : 0) | (hides_files ? k_read_file : 0);
    m_ruleset = support::Descriptor(checked_call(::syscall(k_landlock_create_ruleset, &handled, sizeof handled, 0)));

    std::erase_if(paths, [&](const std::string& path) { return confinement.is_writable(path); });
    const RuleWriter rules(m_ruleset.get(), handled, paths);
    rules.allow_unprotected("/");
    for (const std::string& folder : confinement.writable) {
        rules.allow(folder, handled);
    }
    std::copy_if(paths.begin(), paths.end(), std::back_inserter(readable), [&](const std::string& path) {
        std::error_code ignored;
        return !support::lies_within(confinement.tree, path) && !fs::equivalent(confinement.tree, path, ignored);
    });
    for (const std::string& path : readable) {
        rules.allow(path, k_read_file);
    }
}

bool LandlockRuleset::enter() const noexcept
{
    return ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           ::syscall(k_landlock_restrict_self, m_ruleset.get(), 0) == 0;
}

} // namespace lamarck::evaluator
