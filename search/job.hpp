#pragma once

#include "evaluator/run_plan.hpp"
#include "problems/outcome.hpp"
#include "problems/space/configuration.hpp"
#include "results/records.hpp"

#include <set>

namespace lamarck::search {

/// A study counts its jobs from 1 in each process.
using JobId = std::uint64_t;

struct Job {
    JobId id = 0;
    problems::Configuration configuration;
    results::Purpose purpose = results::Purpose::first;
    evaluator::RunPlan run_plan{};
    std::string node;                 ///< Where on a cluster it should run; empty for anywhere.
    std::set<std::string> slow_nodes; ///< It runs there only if no other node is left.

    bool is_repeat() const { return purpose != results::Purpose::first && purpose != results::Purpose::reduction; }
};

struct KnownTrial {
    results::TrialKey trial{};
    problems::Configuration configuration;
};

struct JobResult {
    JobId id = 0;
    problems::Outcome outcome; ///< Judged by the problem's goal.
};

/// A result that is safely in the database.
struct StoredResult {
    Job job;
    results::TrialKey trial{};
    problems::Outcome outcome;
    std::optional<double> cost; ///< Of this evaluation, if it worked.
    bool is_new_winner = false; ///< Of its own search.
};

} // namespace lamarck::search
