#include "server/problem_folder.hpp"

#include "problems/file/problem_file.hpp"
#include "server/http.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <deque>

#include <fmt/core.h>

namespace lamarck::server {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t k_most_entries_listed = 20'000;

/// Empty unless it is a regular file below `root`.
fs::path real_file_below(const fs::path& root, const fs::path& file)
{
    std::error_code error;
    fs::path real = fs::canonical(file, error);
    return !error && support::lies_within(real, root) && fs::is_regular_file(real, error) ? real : fs::path();
}

bool defines_problem(const fs::path& file)
{
    try {
        return !file.empty() && problems::load_file(file).document.find("parameters") != nullptr;
    } catch (const support::InputError&) {
        return false;
    }
}

} // namespace

ProblemFolder::ProblemFolder(const fs::path& folder)
{
    std::error_code error;
    m_root = fs::canonical(folder, error);
    if (error || !fs::is_directory(m_root, error)) {
        throw support::InputError(
            fmt::format("--problems {}: no such folder; name the one that holds your problem files", folder.string()));
    }
}

fs::path ProblemFolder::resolve(const std::string& name) const
{
    const fs::path relative(name);
    const bool is_plain = relative.is_relative() && name.find('\0') == std::string::npos &&
                          std::find(relative.begin(), relative.end(), "..") == relative.end();
    fs::path real = is_plain ? real_file_below(m_root, m_root / relative) : fs::path();
    if (real.empty()) {
        throw HttpError(403, fmt::format("{} is no file within {}; give a path from there, without '..' and without "
                                         "links that lead outside",
                                         support::in_quotes(name), m_root.string()));
    }
    return real;
}

std::vector<std::string> ProblemFolder::list() const
{
    std::vector<std::string> names;
    std::size_t seen = 0;
    // Level by level, so that a deep tree of builds cannot hide the files at the top.
    for (std::deque<fs::path> folders{m_root}; !folders.empty(); folders.pop_front()) {
        std::error_code error;
        for (fs::directory_iterator entry(folders.front(), error), end; entry != end && ++seen <= k_most_entries_listed;
             entry.increment(error)) {
            const fs::path& path = entry->path();
            if (path.filename().native().starts_with('.')) {
                continue;
            }
            if (entry->is_directory(error) && !entry->is_symlink(error)) {
                folders.push_back(path);
            } else if (support::to_lower(path.extension().native()) == ".json" &&
                       defines_problem(real_file_below(m_root, path))) {
                names.push_back(path.lexically_relative(m_root).string());
            }
        }
    }
    std::sort(names.begin(), names.end());
    return names;
}

} // namespace lamarck::server
