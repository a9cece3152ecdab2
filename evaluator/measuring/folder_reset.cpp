#include "evaluator/measuring/folder_reset.hpp"

#include "evaluator/process/confinement.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
namespace {

void copy_with_time(const fs::path& from, const fs::path& to)
{
    try {
        fs::create_directories(to.parent_path());
        support::remove_tree(to);
        fs::copy(from, to, fs::copy_options::copy_symlinks);
        if (!fs::is_symlink(from)) {
            fs::last_write_time(to, fs::last_write_time(from));
        }
    } catch (const fs::filesystem_error& error) {
        throw support::Failure(
            fmt::format("cannot copy {} for a further run: {}", from.string(), error.code().message()));
    }
}

} // namespace

FolderReset::FolderReset(const fs::path& folder, const std::set<std::string>& overwritten,
                         std::set<std::string> rewritten)
    : m_state(folder), m_copies(folder.native() + ".built"), m_rewritten(std::move(rewritten))
{
    for (const std::string& name : overwritten) {
        std::error_code ignored;
        if (const auto status = fs::symlink_status(folder / name, ignored);
            fs::is_regular_file(status) || fs::is_symlink(status)) {
            copy_with_time(folder / name, m_copies / name);
            m_saved.insert(name);
        }
    }
}

FolderReset::~FolderReset()
{
    if (!m_saved.empty()) {
        support::remove_tree(m_copies);
    }
}

std::set<std::string> FolderReset::reset(const std::vector<std::string>& kept)
{
    FolderState::Difference difference = m_state.difference();
    std::set<fs::path> staying;
    for (const fs::path& name : difference.written) {
        for (fs::path place = matches_pattern(name, kept) ? name : ""; !place.empty(); place = place.parent_path()) {
            staying.insert(place);
        }
    }
    std::erase_if(difference.written, [&](const fs::path& name) { return staying.contains(name); });
    std::set<std::string> changed(difference.removed.begin(), difference.removed.end());
    // A folder may be write-protected by the build or by the run. It gets its permissions back last.
    std::set<std::string> opened;
    for (const auto* names : {&difference.written, &difference.removed}) {
        for (const fs::path& name : *names) {
            const fs::path folder = m_state.folder() / name.parent_path();
            std::error_code ignored;
            if (fs::is_directory(fs::symlink_status(folder, ignored)) && ::access(folder.c_str(), W_OK | X_OK) != 0) {
                fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add, ignored);
                opened.insert(name.parent_path());
            }
        }
    }
    for (const std::string name : difference.written) {
        if (!m_state.entries().contains(name)) {
            support::remove_tree(m_state.folder() / name);
        } else if (!m_rewritten.contains(name)) {
            changed.insert(name);
        }
    }
    std::set<std::string> lost;
    for (const std::string& name : changed) {
        if (m_state.entries().at(name).is_folder() || m_saved.contains(name)) {
            restore(name);
        } else if (!m_rewritten.contains(name)) {
            lost.insert(name);
        }
    }
    opened.insert(changed.begin(), changed.end());
    for (const std::string& name : opened) {
        if (const auto entry = m_state.entries().find(name);
            entry != m_state.entries().end() && entry->second.is_folder()) {
            std::error_code ignored;
            fs::permissions(m_state.folder() / name, static_cast<fs::perms>(entry->second.mode) & fs::perms::mask,
                            ignored);
        }
    }
    if (!changed.empty()) {
        m_state = FolderState(m_state.folder());
    }
    return lost;
}

void FolderReset::restore(const std::string& name) const
{
    const fs::path path = m_state.folder() / name;
    const FolderState::Entry& entry = m_state.entries().at(name);
    if (!entry.is_folder()) {
        return copy_with_time(m_copies / name, path);
    }
    std::error_code ignored;
    if (!fs::is_directory(fs::symlink_status(path, ignored))) {
        fs::remove(path, ignored);
        fs::create_directories(path, ignored);
    }
    fs::permissions(path, fs::perms::owner_all, fs::perm_options::add, ignored);
}

} // namespace lamarck::evaluator
