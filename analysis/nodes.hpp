#pragma once

#include "models/inference.hpp"
#include "results/reader.hpp"

/// Whether the nodes of a cluster are equally fast, from runs of one reference configuration on all of them.
namespace lamarck::analysis {

struct NodeTime {
    std::string node;
    double seconds = 0;
};

struct NodeSpeed {
    std::string node;
    std::size_t runs = 0; ///< Only its latest runs count.
    /// Its time over that of the other nodes. Too few runs leave the ends at 0 and infinity.
    models::Interval slowdown;

    bool is_slow = false;    ///< Noticeably, and beyond chance.
    bool is_suspect = false; ///< It looks slow, and only more runs can tell.
};

struct NodeComparisonOptions {
    double alpha = 0.01;               ///< The chance that any of several equal nodes is called slow.
    double noticeable_slowdown = 1.05; ///< A node that is slower by a smaller factor is never called slow.
    std::size_t fewest_runs = 4;       ///< Nor is one with fewer runs.
    std::size_t own_runs = 12;         ///< Only a node's latest runs count, so that its past does not excuse it.
    std::size_t other_runs = 48;       ///< The runs of other nodes that they are compared with.
};

/// `times` are positive and oldest first. Gives nothing for fewer than two nodes.
std::vector<NodeSpeed> compare_nodes(std::span<const NodeTime> times, const NodeComparisonOptions& options = {});

/// The metric `time`, or else the wall time. Nothing unless it worked on a node.
std::optional<NodeTime> node_time_of(const problems::Outcome& outcome);

/// The stored runs of the reference configuration that were made for this comparison.
std::vector<NodeTime> stored_node_times(const results::Reader& reader, results::RevisionKey revision);

} // namespace lamarck::analysis
