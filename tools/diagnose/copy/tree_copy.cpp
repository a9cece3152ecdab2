#include "tools/diagnose/copy/tree_copy.hpp"

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "tools/project/tree_copy.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <fnmatch.h>

namespace lamarck::tools::diagnose {
namespace fs = std::filesystem;
namespace {

/// A larger file that is no program is data, which is not copied for each evaluation.
constexpr std::int64_t k_largest_copied = 16 << 20;
constexpr std::uint64_t k_most_shared_bytes = std::uint64_t{4} << 30U;
constexpr std::string_view k_shared_folder = "large";

/// Whether the name is that of a Makefile, a CMake file or a shell script.
bool is_build_script(const fs::path& name)
{
    const auto patterns = {"CMakeLists.txt", "*.cmake", "*.sh",   "*.bash",   "[Mm]akefile*", "GNUmakefile",
                           "*.mk",           "*.make",  "Make.*", "make.inc", "make.def"};
    return std::any_of(patterns.begin(), patterns.end(),
                       [&](const char* pattern) { return ::fnmatch(pattern, name.c_str(), 0) == 0; });
}

/// A path that leads to the user's file also where the copy has taken the tree's place.
fs::path path_to_original(const fs::path& name, const WorkingCopy& copy)
{
    fs::path file = fs::canonical(copy.tree / name);
    const fs::path tree = fs::canonical(copy.tree);
    if (!support::lies_within(file, tree)) {
        return file;
    }
    // The link serves where nothing can be mounted on that folder.
    fs::path link = copy.folder / k_originals_folder / file.lexically_relative(tree);
    fs::create_directories(link.parent_path());
    if (!fs::is_symlink(link)) {
        fs::create_symlink(file, link);
    }
    return link;
}

/// A link leads to the user's own file only if that is read-only, since a run may write through it.
void share_large_files(const std::vector<fs::path>& names, const WorkingCopy& copy)
{
    const auto is_writable = [&](const fs::path& name) {
        using enum fs::perms;
        return (fs::status(copy.tree / name).permissions() & (owner_write | group_write | others_write)) != none;
    };
    std::uint64_t bytes = 0;
    for (const fs::path& name : names) {
        bytes += is_writable(name) ? fs::file_size(copy.tree / name) : 0;
        if (bytes > k_most_shared_bytes) {
            throw support::InputError(fmt::format(
                "{}: with it, more than {} of large files would be copied; make those that are only read read-only "
                "(chmod a-w), and leave others out with --exclude",
                (copy.tree / name).string(), support::format_bytes(k_most_shared_bytes)));
        }
    }
    for (const fs::path& name : names) {
        const fs::path link = copy.folder / k_tree_folder / name;
        const fs::path file = is_writable(name) ? copy.folder / k_shared_folder / name : path_to_original(name, copy);
        if (is_writable(name)) {
            project::copy_writable(copy.tree / name, file);
        }
        fs::create_directories(link.parent_path());
        fs::create_symlink(file, link);
    }
}

void use_wrappers(const fs::path& file, NamedCompilers& compilers)
{
    if (!is_build_script(file.filename()) || support::stamp_of(file).size > k_largest_copied) {
        return;
    }
    const std::string original = support::read_file(file, k_largest_copied);
    if (const std::string text = compilers.replace_in(original); text != original) {
        const auto written = fs::last_write_time(file);
        support::write_file(file, text);
        fs::last_write_time(file, written);
    }
}

} // namespace

void copy_tree(const Request& request, WorkingCopy& copy, NamedCompilers& compilers)
{
    const project::TreeSpec wanted{copy.tree,
                                   fs::weakly_canonical(fs::absolute(request.search.database)),
                                   {copy.folder.parent_path()},
                                   request.excluded};
    if (copy.folder.parent_path() == copy.tree) {
        throw support::InputError("--work-dir is the problem's own folder, which is copied; give a folder of its own");
    }
    // What `cmake .` has written is bound to the place that it was written for.
    const bool is_configured = fs::exists(copy.tree / "CMakeCache.txt");
    std::vector<fs::path> large;
    const project::Listing listing = project::list_tree(wanted, [&](const fs::path& name) {
        const fs::path file = copy.tree / name;
        if (support::stamp_of(file).size > k_largest_copied && project::kind_of(file) == project::FileKind::other) {
            large.push_back(name);
            return true;
        }
        return is_configured && support::is_among(name.filename().native(), {"CMakeCache.txt", "CMakeFiles"});
    });
    share_large_files(large, copy);
    const fs::path target = copy.folder / k_tree_folder;
    fs::create_directories(target);
    for (const std::string& name : listing.folders) {
        fs::create_directories(target / name);
    }
    for (const std::string& name : listing.files) {
        project::copy_writable(copy.originals.emplace_back(copy.tree / name), target / name);
        use_wrappers(target / name, compilers);
    }
}

void unshare_written_files(const WorkingCopy& copy)
{
    const fs::path shared = copy.folder / k_shared_folder;
    for (const fs::path& file : support::glob_files(support::glob_escape(shared.native()))) {
        const fs::path name = file.lexically_relative(shared);
        if (std::error_code gone; fs::last_write_time(file) != fs::last_write_time(copy.tree / name, gone) && !gone) {
            fs::remove(file);
            fs::remove(copy.folder / k_tree_folder / name);
            project::copy_writable(copy.tree / name, copy.folder / k_tree_folder / name);
        }
    }
}

} // namespace lamarck::tools::diagnose
