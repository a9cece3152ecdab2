#include "search/executors/worker_pool.hpp"

#include "evaluator/cache/build_keys.hpp"
#include "evaluator/cluster/cluster.hpp"
#include "evaluator/cluster/remote.hpp"
#include "support/files.hpp"

#include <array>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace lamarck::search {
namespace fs = std::filesystem;
namespace {

constexpr int k_most_attempts = 3;

/// A suspension, a build that stalls and a folder that someone removes say nothing about the configuration.
problems::Outcome evaluate_undisturbed(evaluator::Evaluator& evaluator, evaluator::Request request, bool is_on_nodes)
{
    double seconds = 0;
    bool has_timed_out = false;
    for (int attempt = 1;; ++attempt) {
        const support::Descriptor folder(::open(request.folder.c_str(), O_PATH | O_CLOEXEC));
        const auto has_vanished = [&] {
            struct stat status {};
            // On nodes, the folder of the last attempt takes the place of this one.
            return (!is_on_nodes && (::fstat(folder.get(), &status) != 0 || status.st_nlink == 0)) ||
                   ::access(request.folder.c_str(), F_OK) != 0;
        };
        try {
            problems::Outcome outcome = evaluator.evaluate(request);
            seconds = outcome.seconds += seconds;
            const bool is_hanging = outcome.status == problems::Status::timeout && std::exchange(has_timed_out, true);
            if (attempt == k_most_attempts || is_hanging || outcome.is_duplicate ||
                !(outcome.was_disturbed || (!outcome.is_ok() && has_vanished()))) {
                return outcome;
            }
        } catch (const std::runtime_error&) {
            if (attempt == k_most_attempts || !has_vanished()) {
                throw;
            }
        }
        support::remove_tree(request.folder);
        fs::create_directories(request.folder);
        request.run_plan.is_retry = true;
    }
}

} // namespace

WorkerPool::WorkerPool(const evaluator::ResolvedProblem& resolved, const problems::Provenance& provenance,
                       const results::Plan& plan, problems::KnownOutcomes* known, SearchContext context)
    : m_interrupt(context.interrupt), m_cache(plan.work_folder.parent_path() / "cache", plan.cache_bytes),
      m_context{resolved.problem,
                resolved.procedure,
                m_cancel,
                plan.jobs,
                known,
                &m_cache,
                evaluator::stage_dependency_digests(resolved.problem, resolved.procedure, provenance)},
      m_root(plan.work_folder), m_area(m_root)
{
    m_context.count_anomalies = context.count_anomalies;
    m_context.search_folder = m_root;
    m_context.has_waiting_input = support::has_waiting_input();
    if (!resolved.nodes.empty()) {
        m_cluster = std::make_unique<evaluator::Cluster>(
            m_context, evaluator::Cluster::Options{resolved.nodes, plan.nodes.runs_per_node, m_root,
                                                   m_root.parent_path() / "cache", plan.cache_bytes});
    }
}

WorkerPool::~WorkerPool()
{
    join();
    m_cluster.reset();
    std::error_code unless_empty;
    fs::remove(m_root, unless_empty);
}

void WorkerPool::submit(const Job& job)
{
    fs::path folder = m_area.open(job.id);
    {
        const std::lock_guard lock(m_mutex);
        m_jobs.emplace_back(job, std::move(folder));
    }
    if (m_threads.size() < m_context.jobs) {
        m_threads.emplace_back([this] { work(); });
    }
    m_wanted.notify_one();
}

std::optional<JobResult> WorkerPool::wait(double seconds)
{
    support::wait_readable(std::array{m_ready.descriptor(), m_interrupt.descriptor()}, seconds);
    return take_result();
}

std::vector<std::string> WorkerPool::take_notes()
{
    return m_cluster ? m_cluster->take_notes() : std::vector<std::string>();
}

void WorkerPool::release(const StoredResult& stored)
{
    const std::int64_t trial = number_of(stored.trial);
    if (stored.outcome.is_duplicate || stored.job.purpose == results::Purpose::drift ||
        stored.job.purpose == results::Purpose::identification) {
        m_area.discard(stored.job.id);
    } else if (stored.cost && stored.job.purpose == results::Purpose::confirmation) {
        m_area.keep_finalist(stored.job.id, trial);
    } else if (stored.cost) {
        m_area.keep_if_among_best(stored.job.id, trial, *stored.cost);
    } else {
        m_area.keep_failure(stored.job.id, trial);
    }
}

std::optional<fs::path> WorkerPool::finish(std::optional<results::TrialKey> winner)
{
    return m_area.finish(winner ? std::optional(number_of(*winner)) : std::nullopt);
}

void WorkerPool::work()
{
    std::unique_lock lock(m_mutex, std::defer_lock);
    try {
        const auto evaluator =
            m_cluster ? evaluator::make_remote_evaluator(*m_cluster) : evaluator::make_evaluator(m_context);
        while (true) {
            lock.lock();
            m_wanted.wait(lock, [this] { return m_is_stopping || !m_jobs.empty(); });
            if (m_is_stopping) {
                return;
            }
            const auto [job, folder] = std::move(m_jobs.front());
            m_jobs.pop_front();
            lock.unlock();
            evaluate(*evaluator, job, folder);
        }
    } catch (...) {
        lock.lock();
        m_error = m_error || m_is_stopping ? m_error : std::current_exception();
        m_ready.raise();
    }
}

void WorkerPool::evaluate(evaluator::Evaluator& evaluator, const Job& job, const fs::path& folder)
{
    const evaluator::Request request{job.configuration, folder,   job.is_repeat(),
                                     job.run_plan,      job.node, job.slow_nodes};
    if (m_needs_preflight.exchange(false)) {
        evaluator.preflight(request);
    }
    JobResult result{job.id, evaluate_undisturbed(evaluator, request, m_cluster != nullptr)};
    {
        const std::lock_guard lock(m_mutex);
        m_finished.push_back(std::move(result));
    }
    m_ready.raise();
}

std::optional<JobResult> WorkerPool::take_result()
{
    const std::lock_guard lock(m_mutex);
    // Finished work is stored before an error ends the search.
    if (m_finished.empty() && m_error && !m_interrupt.is_raised()) {
        std::rethrow_exception(m_error);
    }
    if (m_finished.size() <= 1 && !m_error) {
        m_ready.lower();
    }
    if (m_finished.empty()) {
        return std::nullopt;
    }
    JobResult result = std::move(m_finished.front());
    m_finished.pop_front();
    return result;
}

void WorkerPool::join()
{
    {
        const std::lock_guard lock(m_mutex);
        m_is_stopping = true;
    }
    m_cancel.raise();
    m_wanted.notify_all();
    for (std::thread& thread : m_threads) {
        thread.join();
    }
    m_threads.clear();
    m_jobs.clear();
    m_error = nullptr;
    m_is_stopping = false;
    m_cancel.lower();
}

} // namespace lamarck::search
