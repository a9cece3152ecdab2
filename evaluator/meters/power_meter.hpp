#pragma once

#include "evaluator/meters/trace.hpp"
#include "evaluator/process/supervisor.hpp"

#include <filesystem>
#include <mutex>
#include <thread>

namespace lamarck::evaluator {

/// A user's meter command at work for one run. It has a supervisor of its own, so it is no part of the stage's process
/// tree, and it ends with this object or with lamarck.
class PowerMeter {
public:
    /// Returns once the meter has given a first reading or has failed. Throws Cancelled.
    /// `meter` and `cancel` must outlive it.
    PowerMeter(const problems::MetricSource::Meter& meter, const std::filesystem::path& problem_folder,
               const support::Flag& cancel, const Confinement& confinement = {});
    PowerMeter(const PowerMeter&) = delete;
    PowerMeter& operator=(const PowerMeter&) = delete;
    ~PowerMeter() { stop(); }

    /// What has gone wrong so far; empty if nothing has.
    std::string fault() const;

    /// Ends the meter, and gives the joules of a run that has just ended. Throws Cancelled.
    Reading finish(const ProcessResult& run);

private:
    /// False for a meter that is called for cumulative joules: it needs only one call before the run and one after it.
    bool works_during_run() const;
    void work() noexcept;
    void call();
    void stream();
    void await_first_sample(const support::Flag& cancel);
    void stop() noexcept;

    /// Adds the reading in `output` to the trace, or else says why there is none.
    std::string record(const ProcessResult& output, double time);
    void fail(const std::string& reason);

    const problems::MetricSource::Meter& m_meter;
    Command m_command;
    support::Flag m_stop;
    support::Flag m_has_update; ///< There is a sample or a fault.
    Supervisor m_supervisor;
    std::thread m_thread;

    mutable std::mutex m_mutex; ///< For what follows.
    Trace m_trace;
    std::string m_fault;
    std::string m_complaint; ///< About the latest output that held no reading.
};

} // namespace lamarck::evaluator
