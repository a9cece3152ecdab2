#include "evaluator/process/mounts.hpp"

#include "evaluator/process/checked_call.hpp"
#include "support/descriptor.hpp"
#include "support/paths.hpp"

#include <algorithm>
#include <filesystem>

#include <fcntl.h>
#include <fmt/core.h>
#include <mntent.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
namespace {

void bind_mount(const std::string& source, const std::string& place)
{
    checked_call(::mount(source.c_str(), place.c_str(), nullptr, MS_BIND | MS_REC, nullptr));
}

void mount_empty_folder(const std::string& place)
{
    checked_call(::mount("lamarck", place.c_str(), "tmpfs", MS_NOSUID | MS_NODEV, "mode=755"));
}

void remount_read_only(const char* place)
{
    struct statvfs status {};
    if (::statvfs(place, &status) != 0) {
        // What we cannot reach, the command cannot either.
        return;
    }
    // A user namespace must repeat these flags. Their values are the same for both calls.
    const unsigned long kept = status.f_flag & (ST_NOSUID | ST_NODEV | ST_NOEXEC);
    const int result = ::mount(nullptr, place, nullptr, MS_REMOUNT | MS_BIND | MS_RDONLY | kept, nullptr);
    // EINVAL is for a mount that another one hides.
    checked_call(result != 0 && errno == EINVAL ? 0 : result);
}

/// With all that is mounted below them. What is gone needs no protection.
void make_read_only(const std::vector<std::string>& paths)
{
    for (const std::string& path : paths) {
        if (std::error_code ignored; fs::exists(path, ignored)) {
            bind_mount(path, path);
        }
    }
    const std::unique_ptr<FILE, int (*)(FILE*)> table(::setmntent("/proc/self/mounts", "r"), ::endmntent);
    checked_call(table ? 0 : -1);
    while (const mntent* entry = ::getmntent(table.get())) {
        if (std::any_of(paths.begin(), paths.end(),
                        [&](const auto& path) { return support::lies_within(entry->mnt_dir, path); })) {
            remount_read_only(entry->mnt_dir);
        }
    }
}

/// Keeps folders within reach when their paths come to lead elsewhere.
class OpenFolders {
public:
    void add(const std::string& folder)
    {
        m_folders.emplace_back(folder, checked_call(::open(folder.c_str(), O_PATH | O_CLOEXEC)));
    }

    /// What the path led to when the first folder that holds it was added.
    std::string reach(const std::string& path) const
    {
        for (const auto& [folder, descriptor] : m_folders) {
            if (support::lies_within(path, folder)) {
                return fmt::format("/proc/self/fd/{}{}", descriptor.get(), path.substr(folder.size()));
            }
        }
        return path;
    }

private:
    std::vector<std::pair<std::string, support::Descriptor>> m_folders;
};

void add_merged_entry(const MergedEntry& entry, const OpenFolders& folders)
{
    using enum MergedEntry::Kind;
    if (entry.kind == link || entry.kind == link_to_copy) {
        fs::create_symlink(entry.source, entry.place);
        return;
    }
    checked_call(entry.kind == mounted_file ? ::mknod(entry.place.c_str(), S_IFREG | S_IRUSR, 0)
                                            : ::mkdir(entry.place.c_str(), S_IRWXU));
    if (entry.kind != folder &&
        ::mount(folders.reach(entry.source).c_str(), entry.place.c_str(), nullptr, MS_BIND | MS_REC, nullptr) != 0) {
        // The user goes on working in the tree, and it may hold what they cannot reach.
        checked_call(errno == ENOENT || errno == EACCES ? 0 : -1);
        fs::remove(entry.place);
    }
}

void set_propagation(const std::string& place, unsigned long kind)
{
    checked_call(::mount(nullptr, place.c_str(), nullptr, kind, nullptr));
}

void show_copy(const Confinement& confinement, const MergedTree& merged, const OpenFolders& folders)
{
    if (merged.empty()) {
        bind_mount(folders.reach(confinement.copy), confinement.tree);
    } else {
        mount_empty_folder(confinement.tree);
    }
    // A mount of the original tree would otherwise bring along the copy that covers it.
    set_propagation(confinement.tree, MS_UNBINDABLE);
    for (const MergedEntry& entry : merged) {
        add_merged_entry(entry, folders);
    }
}

void add_other_mounts(const Confinement& confinement, const OpenFolders& folders)
{
    for (const auto& [place, source] : confinement.mounts) {
        if (std::error_code ignored; fs::exists(place, ignored)) {
            bind_mount(folders.reach(source), place);
        }
    }
}

} // namespace

void arrange_mounts(const Confinement& confinement, const MergedTree& merged)
{
    OpenFolders folders;
    std::vector<std::string> writable;
    for (const std::string& folder : confinement.writable) {
        if (std::error_code ignored; fs::exists(folder, ignored)) {
            folders.add(writable.emplace_back(folder));
        }
    }
    const std::vector<std::string> paths = confinement.protected_paths();
    make_read_only(paths);
    if (!confinement.tree.empty()) {
        folders.add(confinement.tree);
    }
    if (!confinement.copy.empty()) {
        show_copy(confinement, merged, folders);
    }
    for (const std::string& folder : writable) {
        if (std::any_of(paths.begin(), paths.end(),
                        [&](const auto& path) { return support::lies_within(folder, path); })) {
            bind_mount(folders.reach(folder), folder);
        }
    }
    add_other_mounts(confinement, folders);
    if (!confinement.copy.empty()) {
        // The command may start a container that binds it.
        set_propagation(confinement.tree, MS_PRIVATE);
    }
}

void try_mounting()
{
    // Every system has this folder.
    const std::string place = "/dev";
    mount_empty_folder(place);
    bind_mount(place, place);
    remount_read_only(place.c_str());
}

} // namespace lamarck::evaluator
