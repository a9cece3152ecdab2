#include "evaluator/meters/folder_copy.hpp"

#include "support/error.hpp"
#include "support/files.hpp"

#include <fmt/core.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
namespace {

/// Keeps the times of modification, by which make decides what to do.
void copy_tree(const fs::path& from, const fs::path& to)
{
    const fs::file_status status = fs::symlink_status(from);
    if (fs::is_symlink(status)) {
        fs::copy_symlink(from, to);
    } else if (fs::is_directory(status)) {
        fs::create_directory(to);
        for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
            copy_tree(entry.path(), to / entry.path().filename());
        }
        fs::last_write_time(to, fs::last_write_time(from));
    } else if (fs::is_regular_file(status)) {
        fs::copy_file(from, to);
        fs::last_write_time(to, fs::last_write_time(from));
    } else {
        fs::create_hard_link(from, to);
    }
}

} // namespace

FolderCopy::FolderCopy(fs::path folder) : m_folder(std::move(folder)), m_original(m_folder.native() + ".original")
{
    bool is_moved = false;
    try {
        support::remove_tree(m_original);
        fs::rename(m_folder, m_original);
        is_moved = true;
        copy_tree(m_original, m_folder);
    } catch (const fs::filesystem_error& error) {
        if (is_moved) {
            restore();
        }
        throw support::Failure(fmt::format("cannot copy {} for a further run with other counters: {}",
                                           error.path1().string(), error.code().message()));
    }
}

FolderCopy::~FolderCopy()
{
    if (m_is_kept) {
        support::remove_tree(m_original);
    } else {
        restore();
    }
}

void FolderCopy::restore() const noexcept
{
    std::error_code ignored;
    support::remove_tree(m_folder);
    fs::rename(m_original, m_folder, ignored);
}

} // namespace lamarck::evaluator
