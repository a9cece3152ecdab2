#pragma once

#include "evaluator/problem/resolved_problem.hpp"
#include "problems/inputs/changes.hpp"
#include "results/writer.hpp"
#include "search/context.hpp"

namespace lamarck::search {

/// Adds what each evaluation has used to the revision's record, and notices when an input changes, after which results
/// are no longer comparable with those before.
class InputMonitor {
public:
    /// Writer and listener must outlive the monitor.
    InputMonitor(results::Writer& writer, const results::Search& search, const evaluator::ResolvedProblem& resolved,
                 Listener& listener);

    /// False, with a note to the listener, if the outcome must not be stored.
    bool accepts(const problems::Outcome& outcome);

    /// False if a stage could not be observed, so that a change may go unnoticed.
    bool sees_all() const { return m_record.gap.empty(); }

private:
    std::vector<problems::FileChange> find_changes(const problems::Outcome& outcome, std::vector<std::string>& touched);
    void note_state(const problems::Outcome::Observation& run);
    bool is_like_an_output(const problems::FileChange& change) const;

    results::Writer& m_writer;
    Listener& m_listener;
    results::RevisionKey m_revision;
    problems::InputRecord m_record;
    problems::InputRecord m_declared;
    bool m_is_on_nodes;
    bool m_has_used_names = false;
    bool m_has_noted_state = false;
};

} // namespace lamarck::search
