#pragma once

#include "models/inference.hpp"
#include "results/reader.hpp"

/// Whether the nodes of a cluster are equally fast, from runs of one configuration, the yardstick, on all of them.
namespace lamarck::analysis {

struct NodeTime {
    std::string node;
    double seconds = 0;
};

struct NodeSpeed {
    std::string node;
    std::size_t runs = 0; ///< Its latest, which were judged.
    models::Interval
        slowdown; ///< Its time over that of the other nodes. Too few runs leave the ends at 0 and infinity.

    /// More than 5 % slower, beyond chance: among equal nodes, any is called so in at most 1 % of comparisons.
    bool is_slow = false;
    bool is_suspect = false; ///< It looks slow, and only more runs can tell.
};

/// `times` are positive and oldest first. Gives nothing for fewer than two nodes.
std::vector<NodeSpeed> compare_nodes(std::span<const NodeTime> times);

/// The metric `time`, or else the wall time. Nothing unless it worked on a node.
std::optional<NodeTime> node_time_of(const problems::Outcome& outcome);

/// The stored runs of the yardstick that were made for this comparison.
std::vector<NodeTime> stored_node_times(const results::Reader& reader, results::RevisionKey revision);

} // namespace lamarck::analysis
