#include "evaluator/observation/copied_tree.hpp"

#include "evaluator/observation/file_kinds.hpp"
#include "problems/inputs/file_state.hpp"
#include "support/paths.hpp"

#include <algorithm>

namespace lamarck::evaluator {
using problems::FileState;

bool CopiedTree::is_copied_by(const StagePlan& plan, const problems::Procedure& procedure)
{
    const auto shows_copy = [](const problems::Stage& stage) { return stage.confinement && stage.confinement->copy; };
    return plan.stage == procedure.stages.data() && plan.products.empty() && !plan.confinement.tree.empty() &&
           !shows_copy(*plan.stage) && std::any_of(procedure.stages.begin(), procedure.stages.end(), shows_copy);
}

CopiedTree::CopiedTree(std::string tree, const std::string& folder, problems::InputRecord& record)
    : m_tree(std::move(tree))
{
    for (auto file = record.files.begin(); file != record.files.end();) {
        const auto next = std::next(file);
        if (support::lies_within(file->first, m_tree) && file->second.kind != FileState::Kind::link &&
            PathStatus::of(folder + file->first.substr(m_tree.size())).exists()) {
            m_originals.insert(record.files.extract(file));
        }
        file = next;
    }
}

problems::InputRecord CopiedTree::originals_of(std::span<const std::string> used, std::span<const std::string> written)
{
    if (std::find(used.begin(), used.end(), k_whole_folder) != used.end()) {
        return {.files = m_originals};
    }
    m_written.insert(written.begin(), written.end());
    problems::InputRecord record;
    std::map<std::string, std::vector<std::string>> chosen;
    for (const std::string& name : used) {
        const std::string path = m_tree + "/" + name;
        const auto original = m_originals.find(path);
        // The copy may lack the name, or have it by way of a link.
        if (name.ends_with('/') || (original == m_originals.end() && m_written.contains(name))) {
            continue;
        }
        const FileState state = original != m_originals.end() ? original->second : problems::state_of(path);
        record.files[path] = state.is_folder() ? FileState{FileState::Kind::folder} : state;
        if (state.kind != FileState::Kind::missing) {
            chosen[path.substr(0, path.rfind('/'))].push_back(state.is_folder() ? name + "/" : name);
        }
    }
    for (const std::string& name : used) {
        const std::string path = name == "./" ? m_tree : m_tree + "/" + name.substr(0, name.size() - 1);
        if (const auto listing = m_originals.find(path); name.ends_with('/') && listing != m_originals.end()) {
            (record.files[path] = listing->second).suffixes = suffixes_like(chosen[path]);
        }
    }
    return record;
}

} // namespace lamarck::evaluator
