#include "tools/project/tree.hpp"

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/paths.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <fstream>

#include <fmt/core.h>
#include <fnmatch.h>

namespace lamarck::tools::project {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t k_most_files = 20'000;
constexpr std::uint64_t k_most_bytes = 1U << 30U;

std::string content_of(const fs::path& file)
{
    try {
        return support::read_file(file, k_most_bytes);
    } catch (const support::InputError&) {
        return "";
    }
}

class TreeLister {
public:
    TreeLister(const TreeSpec& tree, const PathTest& is_unwanted)
        : m_exclusions(exclusions_of(tree)), m_is_unwanted(is_unwanted), m_listing{tree.root}
    {
    }

    Listing finish()
    {
        walk("");
        return std::move(m_listing);
    }

private:
    bool is_excluded(const fs::path& relative) const
    {
        return std::any_of(m_exclusions.begin(), m_exclusions.end(), [&](const std::string& pattern) {
            const fs::path tested = support::contains(pattern, "/") ? "." / relative : relative.filename();
            return ::fnmatch(pattern.c_str(), tested.c_str(), FNM_PATHNAME) == 0;
        });
    }

    bool is_skipped(const fs::path& folder) const
    {
        const fs::path real = fs::canonical(folder);
        std::error_code ignored;
        // A configured build folder is bound to the flags and the place that it was configured with.
        return fs::exists(folder / "CMakeCache.txt", ignored) || fs::exists(folder / "meson-private", ignored) ||
               std::any_of(m_open.begin(), m_open.end(),
                           [&](const fs::path& open) { return support::lies_within(open, real); });
    }

    void add_file(const fs::path& relative)
    {
        m_listing.files.push_back(relative);
        m_bytes += fs::file_size(m_listing.root / relative);
        if (m_listing.files.size() > k_most_files || m_bytes > k_most_bytes) {
            throw support::InputError(fmt::format("{}: each evaluation would copy more than {} files or {}; name the "
                                                  "project's own folder with --tree, or "
                                                  "leave files out with --exclude and reach them by absolute paths",
                                                  m_listing.root.string(), support::with_separators(k_most_files),
                                                  support::format_bytes(k_most_bytes)));
        }
    }

    void visit(const fs::path& relative)
    {
        const fs::path path = m_listing.root / relative;
        if (is_excluded(relative) || m_is_unwanted(relative)) {
            return;
        }
        if (std::error_code ignored; fs::is_regular_file(path, ignored)) {
            add_file(relative);
        } else if (!fs::is_directory(path, ignored)) {
            return;
        } else if (is_skipped(path)) {
            m_listing.skipped.push_back(relative);
        } else {
            m_listing.folders.push_back(relative);
            walk(relative);
        }
    }

    void walk(const fs::path& folder)
    {
        std::vector<fs::path> children;
        std::error_code error;
        for (const fs::directory_entry& entry : fs::directory_iterator(m_listing.root / folder, error)) {
            children.push_back(folder / entry.path().filename());
        }
        std::sort(children.begin(), children.end());
        m_open.push_back(fs::canonical(m_listing.root / folder));
        for (const fs::path& child : children) {
            visit(child);
        }
        m_open.pop_back();
    }

    Words m_exclusions;
    const PathTest& m_is_unwanted;
    Listing m_listing;
    std::vector<fs::path> m_open;
    std::uint64_t m_bytes = 0;
};

} // namespace

Words exclusions_of(const TreeSpec& tree)
{
    Words patterns{".git", ".hg", ".svn", "lamarck-work"};
    const auto add_path = [&](const fs::path& path) {
        if (path != tree.root && support::lies_within(path, tree.root)) {
            patterns.push_back(pattern_for(path.lexically_relative(tree.root)));
        }
    };
    for (const char* ending : {"", "-wal", "-shm", "-lock", "-journal"}) {
        patterns.push_back(std::string("lamarck.db") + ending);
        add_path(tree.database.native() + ending);
    }
    std::ranges::for_each(tree.own_paths, add_path);
    for (const std::string& pattern : plain_patterns(tree.excluded)) {
        patterns.push_back(support::contains(pattern, "/") ? "./" + pattern : pattern);
    }
    return patterns;
}

std::string pattern_for(const fs::path& relative)
{
    return "./" + support::glob_escape(relative.native());
}

Words plain_patterns(Words patterns)
{
    for (std::string& pattern : patterns) {
        pattern = (fs::path(pattern) / "").lexically_normal().parent_path();
    }
    return patterns;
}

Listing list_tree(const TreeSpec& tree, const PathTest& is_unwanted)
{
    return TreeLister(tree, is_unwanted).finish();
}

bool is_kernel_file(const fs::path& path)
{
    return (support::lies_within(path, "/dev") && !support::lies_within(path, "/dev/shm")) ||
           support::lies_within(path, "/proc") || support::lies_within(path, "/sys");
}

bool is_build_system_probe(const fs::path& path)
{
    return std::any_of(path.begin(), path.end(),
                       [](const fs::path& part) { return part == "CMakeFiles" || part == "meson-private"; });
}

FileKind kind_of(const fs::path& file)
{
    if (support::is_among(file.extension().native(), {".o", ".obj", ".lo", ".a", ".mod", ".smod", ".gch", ".pch"})) {
        return FileKind::intermediate;
    }
    std::string magic(4, '\0');
    std::ifstream(file, std::ios::binary).read(magic.data(), std::ssize(magic));
    return magic == "\177ELF" ? FileKind::program : FileKind::other;
}

bool mentions(const fs::path& file, const Words& texts)
{
    const std::string content = content_of(file);
    return std::any_of(texts.begin(), texts.end(), [&](const auto& text) { return support::contains(content, text); });
}

bool asks_for_openmp(const fs::path& source)
{
    static const support::Pattern k_use(R"((?i)^[ \t]*(?:#[ \t]*pragma[ \t]+omp\b|#[ \t]*include[ \t]*<omp\.h>|)"
                                        R"([!c*]\$omp\b|use[ \t]+omp_lib)|_Pragma\("omp)");
    const std::string content = content_of(source);
    return !k_use.matches(content).empty();
}

} // namespace lamarck::tools::project
