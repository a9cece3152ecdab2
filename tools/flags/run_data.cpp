#include "tools/flags/run_data.hpp"

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/paths.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"
#include "tools/project/stage_json.hpp"
#include "tools/project/tree_copy.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

namespace lamarck::tools::flags {
using namespace project;
namespace fs = std::filesystem;
using support::Json;
namespace {

/// Absolute paths are the way to reach large data, so what they name is copied only up to these limits.
constexpr std::int64_t k_most_named_bytes = 64 << 20;
constexpr std::size_t k_most_named_files = 1000;

/// In an evaluation's folder, for the copies of files that lie outside the tree.
constexpr std::string_view k_outside_folder = "outside-files";

bool can_be_copied(const fs::path& path)
{
    std::int64_t bytes = support::stamp_of(path).size;
    std::size_t files = 0;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(path, fs::directory_options::follow_directory_symlink, error), end;
         !error && entry != end && files <= k_most_named_files; entry.increment(error)) {
        if (::access(entry->path().c_str(), R_OK) != 0) {
            return false;
        }
        bytes += support::stamp_of(entry->path()).size;
        ++files;
    }
    return bytes <= k_most_named_bytes && files <= k_most_named_files;
}

fs::path without_last_slash(const fs::path& path)
{
    const fs::path normal = (path / "").lexically_normal();
    return normal.has_filename() ? normal : normal.parent_path();
}

/// Sorts the paths among a program's arguments by what the run needs for them.
class NamedFiles {
public:
    explicit NamedFiles(const Request& request)
        : m_tree(request.tree), m_search(request.search), m_excluded(plain_patterns(request.excluded))
    {
    }

    std::set<fs::path> inside;  ///< To be copied, by their paths in the tree.
    std::set<fs::path> folders; ///< Folders of the tree that must exist, since the program may write in them.
    std::set<fs::path> outside; ///< Files and folders to be copied.
    std::set<fs::path> large;   ///< Those outside that are not copied.

    /// Returns the word as the run must get it in an evaluation's folder.
    std::string add(const std::string& word)
    {
        std::error_code ignored;
        const fs::path path = without_last_slash(word);
        if (word.empty() || is_kernel_file(path)) {
            return word;
        }
        if (path.is_relative() && *path.begin() != "..") {
            if (fs::exists(m_tree / path, ignored)) {
                inside.insert(path);
            }
            return word;
        }
        const fs::path real = fs::weakly_canonical(m_tree / path, ignored);
        const fs::path named = path.is_absolute() && support::lies_within(path, m_tree) ? path : real;
        if (support::lies_within(named, m_tree) && add_inside(named.lexically_relative(m_tree))) {
            return "./" + named.lexically_relative(m_tree).native() + (word.ends_with('/') ? "/" : "");
        }
        if (!support::lies_within(named, m_tree) && (fs::is_regular_file(real, ignored) || is_data_folder(real))) {
            (can_be_copied(real) ? outside : large).insert(real);
        }
        return path.is_relative() && fs::exists(real, ignored) ? real.native() : word;
    }

private:
    /// Not one that the search or the system needs to write in, such as the home folder or /tmp.
    bool is_data_folder(const fs::path& path) const
    {
        std::error_code ignored;
        const auto holds = [&](const fs::path& other) {
            return support::lies_within(fs::weakly_canonical(other, ignored), path);
        };
        return fs::is_directory(path, ignored) && !holds(m_tree) && !holds(m_search.work_dir) &&
               !holds(m_search.database) && !holds(fs::temp_directory_path(ignored)) &&
               (fs::status(path, ignored).permissions() & fs::perms::sticky_bit) == fs::perms::none;
    }

    bool add_inside(const fs::path& relative)
    {
        std::error_code ignored;
        const fs::path path = m_tree / relative;
        if (evaluator::matches_pattern(relative, m_excluded) || !fs::is_directory(path.parent_path(), ignored) ||
            !can_be_copied(path)) {
            return false;
        }
        if (fs::exists(path, ignored)) {
            inside.insert(relative);
        }
        if (relative.has_parent_path()) {
            folders.insert(relative.parent_path());
        }
        return true;
    }

    fs::path m_tree;
    const search::SearchRequest& m_search;
    Words m_excluded;
};

/// Returns the arguments as the run gets them. They stay as they are if it takes a shell to read them.
std::string add_arguments(const std::string& arguments, NamedFiles& files)
{
    static const support::Pattern k_piece(R"([^\s<>|;&='"]+)");
    const auto given = plain_words(arguments);
    if (!given) {
        for (const std::string_view piece : k_piece.find_all(arguments)) {
            files.add(std::string(piece));
        }
        return arguments;
    }
    Words words;
    for (const std::string& word : *given) {
        const std::string whole = files.add(word);
        const std::size_t value = word.find('=') + 1;
        words.push_back(whole != word || value == 0 ? whole : word.substr(0, value) + files.add(word.substr(value)));
    }
    return words == *given ? arguments : support::shell_join(words);
}

void add_data_option(const Request& request, NamedFiles& files)
{
    for (const fs::path& path : request.data) {
        const fs::path relative = without_last_slash(fs::absolute(path)).lexically_relative(request.tree);
        if (!fs::exists(path) || *relative.begin() == "..") {
            throw support::InputError(fmt::format("--data cannot be {}: give a file or folder in {}",
                                                  support::in_quotes(path.native()), request.tree.string()));
        }
        files.inside.insert(relative);
    }
}

Json::Array copy_stages(const Request& request, const Protection& protection, const NamedFiles& files)
{
    const Listing listing = list_tree(request.tree_spec(), [&](const fs::path& path) {
        return std::none_of(files.inside.begin(), files.inside.end(), [&](const fs::path& one) {
            return one == "." || support::lies_within(path, one) || support::lies_within(one, path);
        });
    });
    Words wanted;
    std::set<fs::path> folders = files.folders;
    for (const fs::path& path : files.inside) {
        if (path == "." || support::is_among(path.native(), listing.files) ||
            support::is_among(path.native(), listing.folders)) {
            wanted.push_back(path);
        } else if (path.has_parent_path()) {
            folders.insert(path.parent_path());
        }
    }
    Json::Array stages;
    const auto add = [&](const char* name, const Words& command) {
        stages.push_back(Json::object({{"name", name}, {"run", Json::array_of(as_templates(command))}}));
        protection.keep_read_only(stages.back());
    };
    if (!folders.empty()) {
        add("folders", Words{"mkdir", "-p", "--"} + Words(folders.begin(), folders.end()));
    }
    if (!wanted.empty()) {
        stages.push_back(
            copy_stage(request.tree_spec(), protection, wanted, {listing.skipped.begin(), listing.skipped.end()}));
    }
    if (!files.outside.empty()) {
        add("copy outside",
            Words{"sh", "-c", R"(mkdir "$0" && cp -RL --parents --reflink=auto -t "$0" "$@" && chmod -R u+w "$0")",
                  std::string(k_outside_folder)} +
                Words(files.outside.begin(), files.outside.end()));
    }
    return stages;
}

} // namespace

void plan_run_with_data(const Request& request, Protection protection, ProgramSetup& setup)
{
    NamedFiles files(request);
    add_data_option(request, files);
    const auto add_all = [&](Words texts) {
        for (std::string& text : texts) {
            text = add_arguments(text, files);
        }
        return texts;
    };
    plan_inputs(setup, request.runs.empty() ? Words{support::shell_quote("./" + setup.programs.front())} : request.runs,
                add_all(request.arguments), add_all(request.proxy_arguments), request);
    if (request.is_unconfined) {
        files.outside.clear();
    }
    setup.copy = copy_stages(request, protection, files);
    for (const fs::path& file : files.large) {
        protection.add(file);
    }
    protection.redirect(setup.run, "{work_dir}", {"*"});
    for (const fs::path& file : files.outside) {
        const std::string path = as_template(file.native());
        add_mount(setup.run, path, fmt::format("{{work_dir}}/{}{}", k_outside_folder, path));
    }
}

} // namespace lamarck::tools::flags
