#pragma once

#include "evaluator/cluster/node_health.hpp"
#include "evaluator/cluster/slots.hpp"
#include "evaluator/cluster/step.hpp"
#include "evaluator/evaluator.hpp"

#include <memory>

namespace lamarck::evaluator {

/// The nodes of an allocation as a search uses them, with the steps that wait there for work. A step serves one
/// evaluation after another, which spares Slurm's controller and its limit on the steps of a job.
/// Safe to call from several threads.
class Cluster {
public:
    struct Options {
        std::vector<Node> nodes; ///< The earlier ones are preferred.
        std::size_t runs_per_node = 1;
        std::filesystem::path work_folder;
        std::filesystem::path cache_folder;
        std::uint64_t cache_bytes = 0;
    };

    /// The context must outlive the cluster. Throws Failure.
    Cluster(EvaluatorContext& context, const Options& options);
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;
    ~Cluster();

    EvaluatorContext& context() const { return m_context; }
    Slots& slots() { return m_slots; }
    NodeHealth& node_health() { return m_node_health; }

    /// Excludes the slot's node for some minutes, and adds a note the first time.
    void mark_lost(Slots::Index slot, const std::string& reason);

    /// An idle step or a new one. If none can be started, the node counts as lost and this throws StepLost.
    std::unique_ptr<Step> take_step(Slots::Index slot);
    void return_step(Slots::Index slot, std::unique_ptr<Step> step);

    /// Starts a step only to see that the node is there. Throws like take_step().
    void require_node(Slots::Index slot) { start_step(slot); }

    /// Queues a message for the user.
    void note(std::string text);
    std::vector<std::string> take_notes();

private:
    std::unique_ptr<Step> start_step(Slots::Index slot);

    EvaluatorContext& m_context;
    Slots m_slots;
    NodeHealth m_node_health;
    message::Init m_init;
    std::mutex m_mutex;
    std::multimap<Slots::Index, std::unique_ptr<Step>> m_idle;
    std::vector<std::string> m_notes;
};

} // namespace lamarck::evaluator
