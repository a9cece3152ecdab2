#include "tools/project/protection.hpp"

#include "evaluator/process/confinement.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "tools/project/hard_links.hpp"
#include "tools/project/stage_json.hpp"
#include "tools/project/tree.hpp"

#include <algorithm>
#include <deque>

namespace lamarck::tools::project {
namespace fs = std::filesystem;
using support::Json;
using Method = evaluator::Confinement::Method;
namespace {

/// The current folder of a program with one source file may be a whole home folder.
constexpr std::size_t k_most_entries_searched = 200'000;

/// The paths outside the tree that its symbolic links lead to, directly or through further links, and the hard links to
/// its files. The search is breadth-first, so that its limit cuts off only deep folders.
std::set<fs::path> linked_paths(const fs::path& tree, const fs::path& work_dir)
{
    std::set<fs::path> targets;
    std::vector<fs::path> files;
    const auto is_new = [&](const fs::path& target) {
        const auto holds_it = [&](const fs::path& folder) { return support::lies_within(target, folder); };
        return !holds_it(tree) && !support::lies_within(tree, target) && !is_kernel_file(target) &&
               std::none_of(targets.begin(), targets.end(), holds_it);
    };
    std::size_t searched = 0;
    for (std::deque<fs::path> folders{tree}; !folders.empty() && searched < k_most_entries_searched;
         folders.pop_front()) {
        std::error_code error;
        std::set<fs::directory_entry> entries(fs::directory_iterator(folders.front(), error), {});
        searched += entries.size();
        for (const fs::directory_entry& entry : entries) {
            if (entry.path() == work_dir ||
                support::is_among(entry.path().filename().native(), {".git", "lamarck-work"})) {
                continue;
            }
            if (!entry.is_symlink(error)) {
                if (entry.is_directory(error)) {
                    folders.push_back(entry.path());
                } else if (support::lies_within(entry.path(), tree)) {
                    files.push_back(entry.path());
                }
            } else if (const fs::path target = fs::canonical(entry.path(), error); !error && is_new(target)) {
                targets.insert(target);
                folders.push_back(target);
            }
        }
    }
    if (evaluator::available_confinement() != Method::none) {
        targets.merge(outside_hard_links(tree, files));
    }
    return targets;
}

} // namespace

Protection::Protection(const fs::path& tree, const fs::path& work_dir, bool is_off) : m_is_off(is_off)
{
    if (const fs::path real = fs::canonical(tree); !is_off && real.has_relative_path()) {
        m_tree = real;
        m_others = linked_paths(m_tree, work_dir);
    }
}

void Protection::add(const fs::path& path)
{
    if (const fs::path real = fs::weakly_canonical(path); m_tree.empty() || !support::lies_within(real, m_tree)) {
        m_others.insert(real);
    }
}

bool Protection::is_enforced() const
{
    return !m_is_off && evaluator::available_confinement() != Method::none;
}

void Protection::keep_read_only(Json& stage) const
{
    if (m_is_off) {
        return;
    }
    Json confine = Json::object();
    if (!m_tree.empty()) {
        confine.set("tree", as_template(m_tree.native()));
    }
    add_others(confine);
    stage.set("confine", std::move(confine));
}

void Protection::redirect(Json& stage, std::string_view copy, const Words& shown) const
{
    keep_read_only(stage);
    if (Json* confine = stage.find("confine"); confine != nullptr && !m_tree.empty()) {
        confine->set("copy", copy);
        for (const std::string& pattern : shown) {
            append_to(*confine, "show", pattern);
        }
    }
}

void Protection::add_to(Json& confine) const
{
    if (!m_tree.empty()) {
        append_to(confine, "read_only", as_template(m_tree.native()));
    }
    add_others(confine);
}

void Protection::add_others(Json& confine) const
{
    for (const fs::path& path : m_others) {
        append_to(confine, "read_only", as_template(path.native()));
    }
}

std::string Protection::hint() const
{
    if (m_is_off || evaluator::available_confinement() != Method::landlock) {
        return "";
    }
    return ". This kernel grants no mount namespace, so the tree's absolute path leads to the originals, which cannot "
           "be written and, if compiled, only be read with --exclude. Use relative paths, or have user namespaces "
           "enabled";
}

} // namespace lamarck::tools::project
