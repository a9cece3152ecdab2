#include "evaluator/process/merged_tree.hpp"

#include "support/files.hpp"
#include "support/paths.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
namespace {

/// A mount takes far longer than a link, and the kernel limits their number.
constexpr std::ptrdiff_t k_most_mounted_files = 200;

MergedEntry original_entry(const fs::directory_entry& entry, const fs::path& real_folder)
{
    using enum MergedEntry::Kind;
    std::error_code error;
    if (entry.is_symlink(error)) {
        return {link, entry.path(),
                entry.exists(error) ? fs::canonical(entry.path(), error) : fs::read_symlink(entry.path(), error)};
    }
    return {entry.is_directory(error) ? mounted_folder : mounted_file, entry.path(),
            real_folder / entry.path().filename()};
}

/// What the folder must hold, outer entries first. Empty if the copy's folder will do, since no original shows in it.
MergedTree merge_folder(const Confinement& confinement, const fs::path& relative)
{
    using enum MergedEntry::Kind;
    const fs::path tree = confinement.tree / relative;
    const fs::path copy = confinement.copy / relative;
    std::error_code ignored;
    const fs::path real_folder = fs::canonical(tree, ignored);
    MergedTree entries;
    std::vector<fs::path> merged;
    for (const fs::directory_entry& entry : fs::directory_iterator(tree, ignored)) {
        const fs::path name = entry.path().filename();
        const fs::file_status copied = fs::symlink_status(copy / name, ignored);
        if (!fs::exists(copied) && matches_pattern(relative / name, confinement.shown)) {
            entries.push_back(original_entry(entry, real_folder));
        } else if (fs::is_directory(copied) && !confinement.is_writable(entry.path().native())) {
            if (const MergedTree inner = merge_folder(confinement, relative / name); !inner.empty()) {
                merged.push_back(name);
                entries.push_back({folder, entry.path()});
                entries.insert(entries.end(), inner.begin(), inner.end());
            }
        }
    }
    if (entries.empty()) {
        return entries;
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(copy, ignored)) {
        const fs::path name = entry.path().filename();
        if (std::find(merged.begin(), merged.end(), name) == merged.end()) {
            // A mounted file could not be replaced, and `..` would not lead back from a linked folder.
            const bool is_folder = fs::is_directory(entry.symlink_status(ignored));
            entries.push_back({is_folder ? mounted_folder : link_to_copy, tree / name, entry.path()});
        }
    }
    return entries;
}

/// With its time stamps, by which make goes. What cannot be copied is missed by the next stage, which reports it.
void copy_to_disk(const fs::path& from, const fs::path& to)
{
    std::error_code ignored;
    if (fs::is_directory(fs::symlink_status(from, ignored))) {
        fs::create_directory(to, ignored);
        for (const fs::directory_entry& entry : fs::directory_iterator(from, ignored)) {
            copy_to_disk(entry.path(), to / entry.path().filename());
        }
        return;
    }
    support::remove_tree(to);
    fs::copy(from, to, fs::copy_options::copy_symlinks, ignored);
    if (!fs::is_symlink(from, ignored)) {
        fs::last_write_time(to, fs::last_write_time(from, ignored), ignored);
    }
}

} // namespace

MergedTree merge_tree(const Confinement& confinement)
{
    using enum MergedEntry::Kind;
    const std::string& tree = confinement.tree;
    MergedTree merged =
        confinement.copy.empty() || confinement.shown.empty() ? MergedTree() : merge_folder(confinement, "");
    const auto is_file = [&](const MergedEntry& entry) {
        return entry.kind == mounted_file && support::lies_within(entry.source, tree);
    };
    if (std::count_if(merged.begin(), merged.end(), is_file) > k_most_mounted_files) {
        const std::string originals = tree + std::string(k_originals_entry);
        for (MergedEntry& entry : merged) {
            if (is_file(entry)) {
                entry = {link, entry.place, originals + entry.source.substr(tree.size())};
            }
        }
        merged.push_back({mounted_folder, originals, tree});
    }
    return merged;
}

void write_back(const MergedTree& merged, const Confinement& confinement, const std::string& root)
{
    using enum MergedEntry::Kind;
    std::error_code ignored;
    std::vector<std::string> folders{confinement.tree};
    std::set<std::string> unchanged;
    std::vector<std::string> removed;
    for (const MergedEntry& entry : merged) {
        if (entry.kind != link_to_copy || fs::read_symlink(root + entry.place, ignored) == entry.source) {
            unchanged.insert(root + entry.place);
        } else {
            removed.push_back(entry.source);
        }
        if (entry.kind == folder) {
            folders.push_back(entry.place);
        }
    }
    for (const std::string& place : folders) {
        const fs::path copy = confinement.copy + place.substr(confinement.tree.size());
        for (const fs::directory_entry& entry : fs::directory_iterator(root + place, ignored)) {
            if (unchanged.contains(entry.path())) {
                continue;
            }
            // A link to the copy that has been renamed stands for its file.
            const fs::path target = fs::read_symlink(entry.path(), ignored);
            const bool is_renamed = std::find(removed.begin(), removed.end(), target) != removed.end();
            copy_to_disk(is_renamed ? target : entry.path(), copy / entry.path().filename());
        }
    }
    for (const std::string& file : removed) {
        if (!fs::exists(fs::symlink_status(root + confinement.tree + file.substr(confinement.copy.size()), ignored))) {
            fs::remove(file, ignored);
        }
    }
}

} // namespace lamarck::evaluator
