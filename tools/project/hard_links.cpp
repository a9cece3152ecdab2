#include "tools/project/hard_links.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

#include <deque>
#include <map>
#include <memory>

#include <dirent.h>
#include <fmt/core.h>
#include <sys/stat.h>

namespace lamarck::tools::project {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t k_most_entries_read = 2'000'000;

/// Each protected path costs every stage a mount.
constexpr std::size_t k_most_single_links = 100;

class HardLinkSearch {
public:
    HardLinkSearch(const fs::path& tree, const std::vector<fs::path>& files)
    {
        struct stat status {};
        m_device = ::stat(tree.c_str(), &status) == 0 ? status.st_dev : 0;
        for (const fs::path& file : files) {
            if (::lstat(file.c_str(), &status) == 0 && status.st_dev == m_device && status.st_nlink > 1) {
                m_wanted.try_emplace(status.st_ino, file, status.st_nlink);
            }
        }
    }

    /// A file with a link that has not been found yet; null if there is none.
    const fs::path* wanted() const { return m_wanted.empty() ? nullptr : &m_wanted.begin()->second.first; }

    /// The links below `top`, but not below `done`.
    std::vector<fs::path> find(const fs::path& top, const fs::path& done)
    {
        std::vector<fs::path> found;
        for (std::deque<fs::path> folders{top}; !folders.empty() && !m_wanted.empty() && m_read < k_most_entries_read;
             folders.pop_front()) {
            const fs::path folder = folders.front();
            struct stat status {};
            if (folder == done || ::lstat(folder.c_str(), &status) != 0 || status.st_dev != m_device ||
                !S_ISDIR(status.st_mode)) {
                continue;
            }
            // Unlike directory_iterator, readdir gives the inode without a request to the file server for each entry.
            const std::unique_ptr<DIR, int (*)(DIR*)> listing(::opendir(folder.c_str()), ::closedir);
            while (const dirent* entry = listing ? ::readdir(listing.get()) : nullptr) {
                ++m_read;
                const std::string_view name = entry->d_name;
                if (const auto file = m_wanted.find(entry->d_ino); file != m_wanted.end()) {
                    found.push_back(folder / name);
                    if (--file->second.second == 0) {
                        m_wanted.erase(file);
                    }
                } else if ((entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN) && name != "." && name != "..") {
                    folders.push_back(folder / name);
                }
            }
        }
        return found;
    }

private:
    dev_t m_device = 0;
    std::map<ino_t, std::pair<fs::path, nlink_t>> m_wanted; ///< With the number of links yet to be found.
    std::size_t m_read = 0;
};

} // namespace

std::set<fs::path> outside_hard_links(const fs::path& tree, const std::vector<fs::path>& files)
{
    HardLinkSearch search(tree, files);
    search.find(tree, {});
    std::set<fs::path> links;
    for (fs::path done = tree; search.wanted() != nullptr && done.has_relative_path(); done = done.parent_path()) {
        const fs::path above = done.parent_path();
        const std::vector<fs::path> found = search.find(above, done);
        for (const fs::path& link : found) {
            links.insert(found.size() > k_most_single_links ? above / *link.lexically_relative(above).begin() : link);
        }
    }
    if (const fs::path* file = search.wanted()) {
        throw support::InputError(fmt::format(
            "{} has a hard link that is not found near the tree, so a command could change the file under "
            "that name. Work in a copy of the tree (cp -r), or give --unconfined if no command uses the link",
            support::printable(file->native())));
    }
    return links;
}

} // namespace lamarck::tools::project
