#pragma once

#include "evaluator/observation/copied_tree.hpp"
#include "evaluator/stages/runner.hpp"

namespace lamarck::evaluator {

/// Runs the stages of one evaluation, and gathers what they use.
class Observer {
public:
    /// Thrown when a stage was ended because it cannot be traced. It has left the folder half done, and from now on it
    /// runs untraced.
    struct Untraceable {};

    /// All arguments must outlive the observer.
    Observer(StageRunner& runner, const Request& request, problems::Outcome& outcome);

    /// Like StageRunner::run. A metric whose file is left from earlier gets a fault among the readings.
    ProcessResult run(const StagePlan& plan, bool is_traced);

    /// False once a trace of the stage was aborted, and for the measured stage once a trace has had a gap.
    bool is_traceable(const problems::Stage& stage) const;

    /// The gap that a record of the stage is known to have; empty if there is none.
    std::string obstacle(const problems::Stage& stage) const;

    /// Of the traced runs since the last call. A file that a plan has written is not among the names that they used.
    Footprint take_footprint();

    /// Adds what a stage is known to use, such as a cached build.
    void note(const problems::InputRecord& used);

    /// Likewise for the names in the folder that it has used and written.
    void note_names(std::span<const std::string> used, std::span<const std::string> written);

    /// Empty before the first traced run.
    const StageFolders& folders() const { return m_folders; }

    /// Of all stages so far.
    const problems::InputRecord& record() const { return m_record; }

    /// Of the files that they have read outside the folder; nothing if the record does not have them all.
    std::optional<support::Digest> digest_of_inputs() const;

private:
    void add_footprint(const StagePlan& plan, const ProcessResult& result, const std::string& obstacle);

    StageRunner& m_runner;
    const Request& m_request;
    problems::Outcome& m_outcome;
    StageFolders m_folders;
    std::optional<CopiedTree> m_copied;
    Footprint m_footprint;
    problems::InputRecord m_record;
    bool m_is_record_whole = true; ///< No stage has run untraced.
};

/// Whether an objective reads one of the stage's metrics. That may be a stage before the last, whose time counts.
bool is_read_by_objective(const problems::Goal& goal, const problems::Stage& stage);

} // namespace lamarck::evaluator
