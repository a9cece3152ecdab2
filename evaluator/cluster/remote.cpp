#include "evaluator/cluster/remote.hpp"

#include "evaluator/cluster/remote_evaluation.hpp"
#include "evaluator/process/supervisor.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

#include <array>
#include <atomic>
#include <chrono>

#include <fmt/core.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
using problems::Outcome;
namespace {

constexpr int k_most_lost_steps = 3;
constexpr int k_most_lost_nodes = 3;

/// When Slurm ends the job, its signal may reach the steps before it reaches us.
constexpr double k_job_end_grace = 0.5;

/// One evaluation, through all its attempts.
class RetryingEvaluation {
public:
    RetryingEvaluation(Cluster& cluster, const Request& request, bool needs_preflight)
        : m_cluster(cluster), m_request(request), m_message{request.configuration, request.folder, request.is_repeat,
                                                            request.run_plan, needs_preflight},
          m_avoided(request.slow_nodes)
    {
    }

    Outcome complete()
    {
        std::optional<Outcome> outcome;
        std::error_code ignored;
        for (m_message.folder = unused_folder(); !(outcome = attempt()); m_message.folder = unused_folder()) {
            support::remove_tree(m_message.folder);
        }
        if (fs::exists(m_message.folder, ignored)) {
            support::remove_tree(m_request.folder);
            fs::rename(m_message.folder, m_request.folder, ignored);
        }
        // Duplicates are waiting for this identity, even if a later attempt has built something else.
        outcome->identity = m_claimed ? m_claimed : outcome->identity;
        return std::move(*outcome);
    }

private:
    /// A failure that is being tried on another node.
    struct SuspectFailure {
        Slots::Index slot;
        std::string message;
    };

    /// A name is never used twice: a node that is only cut off may still be writing there, and over NFS a node takes
    /// a name for the folder that last had it.
    std::string unused_folder() const
    {
        static std::atomic<std::int64_t> next = std::chrono::system_clock::now().time_since_epoch().count();
        return fmt::format("{}.{:x}", m_request.folder.native(), next++);
    }

    std::optional<Outcome> attempt()
    {
        const Slots::Reservation reservation(m_cluster.slots(), m_request.node, m_avoided);
        m_avoided.insert(m_cluster.slots().node_of(reservation.slot()).name);
        std::optional<RemoteEvaluation> remote(std::in_place, m_cluster, reservation.slot(), m_claimed);
        try {
            return handle_outcome(remote->run(m_message), reservation.slot());
        } catch (const StepLost& lost) {
            const std::set<Slots::Index> used = remote->used();
            remote.reset();
            return handle_lost_step(lost, used);
        } catch (const support::Failure& failure) {
            // It may be this node alone that has lost its file system. A full disk shows on the next one too.
            if (std::exchange(m_has_retried_failure, true)) {
                throw;
            }
            m_cluster.note(fmt::format("An evaluation starts again: {}", failure.what()));
            return std::nullopt;
        }
    }

    /// Nothing if the failure must be retried on another node to see whether the configuration causes it. Timeouts are
    /// too expensive to retry.
    std::optional<Outcome> handle_outcome(Outcome outcome, Slots::Index slot)
    {
        const std::string& node = m_cluster.slots().node_of(slot).name;
        if (outcome.is_duplicate || outcome.node != node || outcome.status == problems::Status::timeout) {
            return outcome;
        }
        NodeHealth& health = m_cluster.node_health();
        if (outcome.is_ok()) {
            health.count_success(node);
            if (m_suspect && health.count_success_elsewhere(m_cluster.slots().node_of(m_suspect->slot).name)) {
                m_cluster.mark_lost(m_suspect->slot,
                                    fmt::format("what works on {} fails there: {}", node, m_suspect->message));
            }
        } else if (health.count_failure(node) && !m_suspect && m_cluster.slots().has_other_than(m_avoided)) {
            m_suspect = {slot, outcome.message};
            return std::nullopt;
        }
        return outcome;
    }

    /// A failed outcome if the configuration is the cause; nothing if the evaluation should be retried.
    std::optional<Outcome> handle_lost_step(const StepLost& lost, const std::set<Slots::Index>& used)
    {
        if (support::wait_readable(std::array{m_cluster.context().cancel.descriptor()}, k_job_end_grace)) {
            throw Cancelled();
        }
        if (used.empty()) {
            count_early_loss(lost);
        } else if (!are_reachable(used)) {
            if (++m_lost_nodes == k_most_lost_nodes) {
                throw support::Failure(fmt::format(
                    "{} nodes were lost one after the other while they evaluated {}; find out whether it takes them "
                    "down before you resume",
                    m_lost_nodes, m_cluster.context().problem.space.searched(m_request.configuration).str()));
            }
        } else if (++m_lost_steps == k_most_lost_steps) {
            Outcome outcome{.node = lost.node()};
            outcome.fail(problems::Status::run_failed,
                         fmt::format("it lost its Slurm step {} times on healthy nodes; the last time, {}",
                                     m_lost_steps, lost.what()));
            return outcome;
        } else {
            m_cluster.note(fmt::format("An evaluation on {} starts again, since {}", lost.node(), lost.what()));
        }
        return std::nullopt;
    }

    bool are_reachable(const std::set<Slots::Index>& slots) const
    {
        try {
            for (const Slots::Index slot : slots) {
                m_cluster.require_node(slot);
            }
            return true;
        } catch (const StepLost&) {
            return false;
        }
    }

    /// For a step that was lost before any stage ran. Each such loss uses up a dead idle step or a node, so the limit
    /// is reached only if new steps keep dying.
    void count_early_loss(const StepLost& lost)
    {
        if (++m_early_losses > 2 * (m_cluster.context().jobs + 2 * m_cluster.slots().nodes().size())) {
            throw support::Failure(
                fmt::format("steps keep ending before they run anything; on {}, {}", lost.node(), lost.what()));
        }
    }

    Cluster& m_cluster;
    const Request& m_request;
    message::Evaluate m_message;
    std::optional<support::Digest> m_claimed;
    std::set<std::string> m_avoided;
    std::optional<SuspectFailure> m_suspect;
    int m_lost_steps = 0;
    int m_lost_nodes = 0;
    std::size_t m_early_losses = 0;
    bool m_has_retried_failure = false;
};

class RemoteEvaluator : public Evaluator {
public:
    explicit RemoteEvaluator(Cluster& cluster) : m_cluster(cluster) {}

    std::vector<StagePlan> plan(const Request& request) const override
    {
        return make_evaluator(m_cluster.context())->plan(request);
    }

    /// It goes out with the next evaluation.
    void preflight(const Request& /*request*/) override { m_needs_preflight = true; }

    Outcome evaluate(const Request& request) override
    {
        return RetryingEvaluation(m_cluster, request, std::exchange(m_needs_preflight, false)).complete();
    }

private:
    Cluster& m_cluster;
    bool m_needs_preflight = false;
};

} // namespace

std::unique_ptr<Evaluator> make_remote_evaluator(Cluster& cluster)
{
    return std::make_unique<RemoteEvaluator>(cluster);
}

} // namespace lamarck::evaluator
