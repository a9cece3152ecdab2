#pragma once

#include "evaluator/evaluator.hpp"

namespace lamarck::evaluator {

class Cluster;

/// Evaluates on the nodes, and again elsewhere when a step or a node is lost. Only a configuration that loses three
/// steps on nodes that stay healthy is failed for it. The cluster must outlive the evaluator.
std::unique_ptr<Evaluator> make_remote_evaluator(Cluster& cluster);

} // namespace lamarck::evaluator
