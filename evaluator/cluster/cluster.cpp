#include "evaluator/cluster/cluster.hpp"

#include <fmt/core.h>

namespace lamarck::evaluator {

Cluster::Cluster(EvaluatorContext& context, const Options& options)
    : m_context(context), m_slots(options.nodes, options.runs_per_node),
      m_init{.definition = context.problem.definition.document.dump(),
             .problem_file = context.problem.definition.file,
             .shares = options.runs_per_node,
             .jobs = std::max(options.runs_per_node, (context.jobs + options.nodes.size() - 1) / options.nodes.size()),
             .cache_folder = options.cache_folder,
             .cache_bytes = options.cache_bytes,
             .dependency_digests = context.dependency_digests,
             .tools = options.work_folder / "slurm-bin",
             .mpi_type = get_variable(current_environment(), "SLURM_MPI_TYPE")}
{
    write_srun_wrapper(m_init.tools);
}

Cluster::~Cluster()
{
    for (const auto& [slot, step] : m_idle) {
        step->request_exit();
    }
    m_idle.clear();
    std::error_code ignored;
    std::filesystem::remove_all(m_init.tools, ignored);
}

std::unique_ptr<Step> Cluster::take_step(Slots::Index slot)
{
    if (const std::lock_guard lock(m_mutex); auto idle = m_idle.extract(slot)) {
        return std::move(idle.mapped());
    }
    return start_step(slot);
}

void Cluster::return_step(Slots::Index slot, std::unique_ptr<Step> step)
{
    const std::lock_guard lock(m_mutex);
    m_idle.emplace(slot, std::move(step));
}

void Cluster::mark_lost(Slots::Index slot, const std::string& reason)
{
    if (m_slots.mark_lost(slot, reason)) {
        note(fmt::format("Node {} is lost, and the others take over: {}", m_slots.node_of(slot).name, reason));
    }
}

void Cluster::note(std::string text)
{
    const std::lock_guard lock(m_mutex);
    m_notes.push_back(std::move(text));
}

std::vector<std::string> Cluster::take_notes()
{
    const std::lock_guard lock(m_mutex);
    return std::exchange(m_notes, {});
}

std::unique_ptr<Step> Cluster::start_step(Slots::Index slot)
{
    const std::string& node = m_slots.node_of(slot).name;
    message::Init init = m_init;
    init.share = m_slots.share_of(slot);
    auto step = std::make_unique<Step>(m_slots.node_of(slot), m_context.cancel);
    try {
        step->exchange(init);
        return step;
    } catch (const std::runtime_error& error) {
        // The initial probe of this node succeeded, so the node has changed: it may have lost a file system.
        mark_lost(slot, error.what());
        throw StepLost(node, error.what());
    }
}

} // namespace lamarck::evaluator
