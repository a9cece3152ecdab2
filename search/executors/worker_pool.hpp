#pragma once

#include "evaluator/cache/build_cache.hpp"
#include "evaluator/evaluator.hpp"
#include "evaluator/problem/resolved_problem.hpp"
#include "evaluator/work_area.hpp"
#include "search/context.hpp"
#include "search/executors/executor.hpp"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace lamarck::evaluator {
class Cluster;
}

namespace lamarck::search {

/// Runs the problem's stages on this machine, or on its nodes. The workers are plain threads, since each mostly waits.
class WorkerPool : public Executor {
public:
    /// `provenance` is that of the revision, and `known` may be null. The problem, `known` and the context's flag must
    /// outlive the pool.
    WorkerPool(const evaluator::ResolvedProblem& resolved, const problems::Provenance& provenance,
               const results::Plan& plan, problems::KnownOutcomes* known, SearchContext context);
    WorkerPool(const WorkerPool&) = delete;
    WorkerPool& operator=(const WorkerPool&) = delete;
    ~WorkerPool() override;

    void submit(const Job& job) override;
    std::optional<JobResult> wait(double seconds) override;
    void stop() override { join(); }
    std::vector<std::string> take_notes() override;
    void release(const StoredResult& stored) override;

    /// Clears up after stop(), and returns the winner's folder if it was kept.
    std::optional<std::filesystem::path> finish(std::optional<results::TrialKey> winner);

private:
    void work();
    void evaluate(evaluator::Evaluator& evaluator, const Job& job, const std::filesystem::path& folder);
    std::optional<JobResult> take_result();
    void join();

    const support::Flag& m_interrupt;
    support::Flag m_cancel;
    support::Flag m_ready; ///< Raised while there is a result or an error.
    evaluator::BuildCache m_cache;
    evaluator::EvaluatorContext m_context;
    std::filesystem::path m_root;
    evaluator::WorkArea m_area;
    std::unique_ptr<evaluator::Cluster> m_cluster; ///< Null on one machine.
    std::atomic<bool> m_needs_preflight = true;

    std::mutex m_mutex;
    std::condition_variable m_wanted;
    std::deque<std::pair<Job, std::filesystem::path>> m_jobs;
    std::deque<JobResult> m_finished;
    std::exception_ptr m_error;
    bool m_is_stopping = false;
    std::vector<std::thread> m_threads;
};

} // namespace lamarck::search
