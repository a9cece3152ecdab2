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
        : m_cluster(cluster), m_request(request), m_order{request.configuration, request.folder, request.is_repeat,
                                                          request.run_plan, needs_preflight}
    {
    }

    Outcome complete()
    {
        std::optional<Outcome> outcome;
        std::error_code ignored;
        for (m_order.folder = unused_folder(); !(outcome = attempt()); m_order.folder = unused_folder()) {
            support::remove_tree(m_order.folder);
        }
        if (fs::exists(m_order.folder, ignored)) {
            support::remove_tree(m_request.folder);
            fs::rename(m_order.folder, m_request.folder, ignored);
        }
        // Twins are waiting for this identity, even if a later attempt has built something else.
        outcome->identity = m_claimed ? m_claimed : outcome->identity;
        return std::move(*outcome);
    }

private:
    /// A failure that is being tried on another node.
    struct Doubt {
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
        const Slots::Seat seat(m_cluster.slots(), m_request.node, m_shunned);
        m_shunned.insert(m_cluster.slots().node_of(seat.slot()).name);
        std::optional<RemoteEvaluation> remote(std::in_place, m_cluster, seat.slot(), m_claimed);
        try {
            return review(remote->run(m_order), seat.slot());
        } catch (const StepLost& lost) {
            const std::set<Slots::Index> used = remote->used();
            remote.reset();
            return weigh(lost, used);
        } catch (const support::Failure& failure) {
            // It may be this node alone that has lost its file system. A full disk shows on the next one too.
            if (std::exchange(m_has_met_trouble, true)) {
                throw;
            }
            m_cluster.note(fmt::format("An evaluation starts again: {}", failure.what()));
            return std::nullopt;
        }
    }

    /// Nothing if another node must show whether a failure is the configuration's. A timeout is too dear to repeat.
    std::optional<Outcome> review(Outcome outcome, Slots::Index slot)
    {
        const std::string& node = m_cluster.slots().node_of(slot).name;
        if (outcome.is_duplicate || outcome.node != node || outcome.status == problems::Status::timeout) {
            return outcome;
        }
        NodeHealth& records = m_cluster.node_health();
        if (outcome.is_ok()) {
            records.count_success(node);
            if (m_doubt && records.count_refutation(m_cluster.slots().node_of(m_doubt->slot).name)) {
                m_cluster.lose(m_doubt->slot, fmt::format("what works on {} fails there: {}", node, m_doubt->message));
            }
        } else if (records.count_failure(node) && !m_doubt && m_cluster.slots().has_other_than(m_shunned)) {
            m_doubt = {slot, outcome.message};
            return std::nullopt;
        }
        return outcome;
    }

    /// An outcome if the configuration is to blame.
    std::optional<Outcome> weigh(const StepLost& lost, const std::set<Slots::Index>& used)
    {
        if (support::wait_readable(std::array{m_cluster.context().cancel.descriptor()}, k_job_end_grace)) {
            throw Cancelled();
        }
        if (used.empty()) {
            require_fewer_false_starts(lost);
        } else if (!are_there(used)) {
            if (++m_lost_nodes == k_most_lost_nodes) {
                throw support::Failure(fmt::format(
                    "{} nodes were lost one after the other while they evaluated {}; find out whether it takes them "
                    "down before you resume",
                    m_lost_nodes, m_cluster.context().problem.space.searched(m_request.configuration).str()));
            }
        } else if (++m_lost_steps == k_most_lost_steps) {
            Outcome outcome{.node = lost.node()};
            outcome.fail(problems::Status::run_failed,
                         fmt::format("it lost its Slurm step {} times on nodes that are sound; the last time, {}",
                                     m_lost_steps, lost.what()));
            return outcome;
        } else {
            m_cluster.note(fmt::format("An evaluation on {} starts again, since {}", lost.node(), lost.what()));
        }
        return std::nullopt;
    }

    bool are_there(const std::set<Slots::Index>& slots) const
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

    /// Each false start uses up a dead idle step or a node, so there is an end unless new steps keep dying.
    void require_fewer_false_starts(const StepLost& lost)
    {
        if (++m_false_starts > 2 * (m_cluster.context().jobs + 2 * m_cluster.slots().nodes().size())) {
            throw support::Failure(
                fmt::format("steps keep ending before they run anything; on {}, {}", lost.node(), lost.what()));
        }
    }

    Cluster& m_cluster;
    const Request& m_request;
    message::Order m_order;
    std::optional<support::Digest> m_claimed;
    std::set<std::string> m_shunned;
    std::optional<Doubt> m_doubt;
    int m_lost_steps = 0;
    int m_lost_nodes = 0;
    std::size_t m_false_starts = 0;
    bool m_has_met_trouble = false;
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
