#include "search/monitors/input_monitor.hpp"

#include "problems/inputs/file_state.hpp"
#include "problems/inputs/own_files.hpp"
#include "results/changes.hpp"
#include "results/input_records.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::search {
namespace fs = std::filesystem;
using problems::FileChange;
using problems::InputRecord;
namespace {

/// Later commands have other logs, and must know that these were ours.
InputRecord own_outputs(const results::Search& search)
{
    std::error_code ignored;
    const fs::path folder = fs::weakly_canonical(search.plan.work_folder, ignored);
    InputRecord own{.outputs = {problems::own_logs().begin(), problems::own_logs().end()}};
    own.outputs.insert({folder, folder.parent_path() / "cache"});
    return own;
}

} // namespace

InputMonitor::InputMonitor(results::Writer& writer, const results::Search& search,
                           const evaluator::ResolvedProblem& resolved, Listener& listener)
    : m_writer(writer), m_listener(listener), m_revision(search.revision),
      m_record(results::input_record(writer.reader(), search.revision)), m_declared(results::initial_record(resolved)),
      m_is_on_nodes(!resolved.nodes.empty())
{
    for (const problems::Input& input : resolved.provenance.inputs) {
        const std::string path = (fs::path(m_declared.problem_folder) / input.name).lexically_normal();
        const problems::FileState now = problems::state_of(path);
        m_declared.files[path] = {problems::FileState::Kind::file, input.content,
                                  now.content == input.content ? now.stamp : 0};
    }
    const bool has_moved = m_record.problem_folder != m_declared.problem_folder;
    m_record.follow(m_declared.problem_folder);
    const std::vector<std::string> touched = m_record.add(own_outputs(search));
    results::Transaction transaction = writer.begin();
    if (has_moved) {
        results::store_input_record(writer.reader().connection(), m_revision, m_record);
    } else {
        results::update_input_record(writer.reader().connection(), m_revision, m_record, touched);
    }
    transaction.commit();
}

bool InputMonitor::accepts(const problems::Outcome& outcome)
{
    const bool saw_all = sees_all();
    std::vector<std::string> touched =
        outcome.inputs ? m_record.add_evaluation(*outcome.inputs) : std::vector<std::string>();
    if (const std::vector<FileChange> changes = find_changes(outcome, touched); !changes.empty()) {
        m_listener.on_note(fmt::format("During the search, {}. Undo that and resume, or tune again.",
                                       support::join(describe(changes, m_record), "; ")));
        return false;
    }
    const bool has_first_names =
        outcome.is_ok() && outcome.observation && outcome.observation->names && !std::exchange(m_has_used_names, true);
    if (!touched.empty() || saw_all != sees_all() || has_first_names) {
        results::Transaction transaction = m_writer.begin();
        if (has_first_names) {
            results::store_used_names(m_writer.reader().connection(), m_revision, *outcome.observation->names);
        }
        results::update_input_record(m_writer.reader().connection(), m_revision, m_record, touched);
        transaction.commit();
    }
    if (saw_all && !sees_all()) {
        m_listener.on_note(fmt::format("Note: {}. A change to what it reads may go unnoticed, so no later search will "
                                       "reuse its builds or these results.",
                                       m_record.gap));
    }
    if (outcome.observation) {
        note_state(*outcome.observation);
    }
    return true;
}

void InputMonitor::note_state(const problems::Outcome::Observation& run)
{
    if ((run.checkpoint.empty() && run.kept_state.empty()) || std::exchange(m_has_noted_state, true)) {
        return;
    }
    m_listener.on_note(
        run.checkpoint.empty()
            ? fmt::format("Note: runs look for {} and write it. It lies outside their folder, so each finds what the "
                          "last has left. If they must not, let them keep it in {{work_dir}}.",
                          support::printable(run.kept_state))
            : fmt::format("Note: runs make {}, and the next would start from it, so it is removed after each. That "
                          "costs further runs, which {{work_dir}} as its place saves. If it is a cache that is meant "
                          "to stay, add \"warmup\": 1 to the problem file.",
                          support::printable(run.checkpoint)));
}

std::vector<FileChange> InputMonitor::find_changes(const problems::Outcome& outcome, std::vector<std::string>& touched)
{
    std::vector<FileChange> changes = problems::file_changes(m_record);
    // A file may have been changed and changed back.
    if (outcome.inputs && !m_is_on_nodes && changes.empty()) {
        changes = problems::file_changes(m_record, *outcome.inputs);
    }
    const std::set<std::string> first_seen(touched.begin(), touched.end());
    std::erase_if(changes, [&](const FileChange& change) {
        if (is_like_an_output(change)) {
            m_record.outputs.insert(change.path);
            touched.push_back(change.path);
            return true;
        }
        // A node has a system and scratch folders of its own.
        const std::string seen =
            first_seen.contains(change.path) ? change.path : fs::path(change.path).parent_path().native();
        const auto file = m_record.files.find(seen);
        if (m_is_on_nodes && first_seen.contains(seen) && file != m_record.files.end() &&
            !support::lies_within(seen, m_record.problem_folder)) {
            return file->second.is_remote = true;
        }
        return false;
    });
    m_declared.outputs = m_record.outputs;
    m_declared.built = m_record.built;
    return changes.empty() ? problems::file_changes(m_declared) : changes;
}

/// Most runs are not traced, so a new name beside such a file as a stage is known to write is taken for theirs.
bool InputMonitor::is_like_an_output(const FileChange& change) const
{
    const fs::path path = change.path;
    return change.kind == FileChange::Kind::appeared && !m_record.files.contains(change.path) &&
           std::any_of(m_record.outputs.begin(), m_record.outputs.end(), [&](const fs::path& output) {
               return output.parent_path() == path.parent_path() && output.extension() == path.extension();
           });
}

} // namespace lamarck::search
