#pragma once

#include "evaluator/cluster/allocation.hpp"
#include "evaluator/machine.hpp"
#include "problems/provenance.hpp"
#include "support/flag.hpp"

namespace lamarck::evaluator {

struct ProbedNode {
    Node node;
    std::optional<Machine> machine;
    std::string fault; ///< Why there is no machine: no step could be started there.
};

struct NodeProbeRequest {
    const problems::Problem& problem;
    const std::vector<problems::Input>& inputs;
    std::filesystem::path work_dir; ///< It is made if need be.
    std::size_t runs_per_node = 1;
};

/// Has all nodes describe themselves, at once. Throws InputError if one cannot see the work folder or an input, cannot
/// use a meter, or has too few cores; Cancelled; and Failure if there is no srun.
std::vector<ProbedNode> probe_nodes(const std::vector<Node>& nodes, const NodeProbeRequest& request,
                                    const support::Flag& cancel);

} // namespace lamarck::evaluator
