#include "evaluator/process/access_log.hpp"

#include <filesystem>

namespace lamarck::evaluator {
namespace {

constexpr int k_most_links = 40;

/// The links in /proc would lead to our own files.
bool is_kernel_path(std::string_view path)
{
    return path.starts_with("/proc/") || path.starts_with("/sys/");
}

} // namespace

FileAccess* AccessLog::note(const std::string& path, unsigned uses)
{
    m_links_left = k_most_links;
    const std::string real = path.empty() || is_kernel_path(path) ? "" : real_path(path);
    return real.empty() || is_kernel_path(real) ? nullptr : &add(real, uses);
}

void AccessLog::note_entry(const std::string& path, unsigned uses)
{
    const std::string name = path.substr(0, path.find_last_not_of('/') + 1);
    if (name.empty() || is_kernel_path(name)) {
        return;
    }
    m_links_left = k_most_links;
    const std::size_t slash = name.rfind('/');
    const FileAccess& access = add(real_path(name.substr(0, slash)) + name.substr(slash), uses);
    if (std::error_code ignored;
        std::filesystem::is_symlink(access.path, ignored) ||
        ((uses & FileAccess::k_read) != 0 && std::filesystem::is_directory(access.path, ignored))) {
        m_real_paths.clear();
    }
}

void AccessLog::note_link(const std::string& path)
{
    note_entry(path, FileAccess::k_written);
    m_real_paths.clear();
}

/// The root is the empty path here.
std::string AccessLog::real_path(const std::string& path)
{
    if (path.empty()) {
        return path;
    }
    if (const auto known = m_real_paths.find(path); known != m_real_paths.end()) {
        return known->second;
    }
    const std::size_t slash = path.rfind('/');
    std::string real = real_entry(real_path(path.substr(0, slash)), path.substr(slash + 1));
    m_real_paths.emplace(path, real);
    return real;
}

std::string AccessLog::real_entry(const std::string& folder, const std::string& name)
{
    if (name.empty() || name == "." || name == "..") {
        return name == ".." ? folder.substr(0, folder.rfind('/')) : folder;
    }
    std::string path = folder + "/" + name;
    std::error_code is_no_link;
    const std::string target =
        is_kernel_path(path) ? "" : std::filesystem::read_symlink(m_confinement.actual_path(path), is_no_link).native();
    if (target.empty() || --m_links_left < 0) {
        return path;
    }
    add(path, FileAccess::k_followed);
    return real_path(target.starts_with('/') ? target : folder + "/" + target);
}

FileAccess& AccessLog::add(const std::string& real, unsigned uses)
{
    std::string actual = m_confinement.actual_path(real);
    const auto [position, is_new] = m_positions.try_emplace(actual, m_accesses.size());
    if (is_new) {
        const PathStatus before = PathStatus::of(actual);
        m_accesses.push_back({std::move(actual), 0, before});
    }
    FileAccess& access = m_accesses[position->second];
    const bool is_read_back = access.has(FileAccess::k_written) && (uses & FileAccess::k_written) == 0 &&
                              (uses & (FileAccess::k_read | FileAccess::k_executed)) != 0;
    access.uses |= uses | (is_read_back ? FileAccess::k_read_back : 0U);
    if (!access.has(FileAccess::k_changing)) {
        access.uses |= (access.has(FileAccess::k_examined | FileAccess::k_read) ? FileAccess::k_sought : 0U) |
                       (access.has(FileAccess::k_read) ? FileAccess::k_read_first : 0U);
    }
    return access;
}

} // namespace lamarck::evaluator
