#pragma once

#include "results/reader.hpp"

/// Which nodes of a cluster measured what. Each Evaluation also has its own in `outcome.node`.
namespace lamarck::results {

bool was_on_nodes(const Reader& reader, RevisionKey revision);

/// Whether it began in an allocation, also if it has measured nothing yet.
bool was_on_nodes(const Search& search);

/// Of the evaluation that made the trial; empty if that was not on a cluster.
std::string first_node(const Reader& reader, TrialKey trial);

/// The trial that was run most often to compare nodes, if any was.
std::optional<TrialKey> node_reference_trial(const Reader& reader, RevisionKey revision);

} // namespace lamarck::results
