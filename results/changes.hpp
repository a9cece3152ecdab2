#pragma once

#include "evaluator/problem/resolved_problem.hpp"
#include "problems/inputs/record.hpp"
#include "results/records.hpp"

/// Whether stored results are those that their problem would give here and now.
namespace lamarck::results {

/// The record with which a revision of the problem begins: its folder and the variables that its stages inherit.
problems::InputRecord initial_record(const evaluator::ResolvedProblem& resolved);

/// How the files and variables of the record have changed for the problem, a phrase each.
std::vector<std::string> record_changes(problems::InputRecord record, const evaluator::ResolvedProblem& resolved);

/// Why the results of a `tune` search are not current, a phrase each.
/// It looks at the problem file as it is, or at the stored definition if that file is gone. Outside an allocation, the
/// platform, system files and variables of a cluster's nodes are not compared: this may be a login node.
std::vector<std::string> changes_since(const Search& search, const Revision& revision, problems::InputRecord record);

} // namespace lamarck::results
