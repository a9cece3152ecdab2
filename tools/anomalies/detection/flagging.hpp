#pragma once

#include "models/outliers/size_curve.hpp"
#include "problems/anomaly_rule.hpp"
#include "tools/anomalies/detection/options.hpp"
#include "tools/anomalies/traces/trace.hpp"

#include <cmath>
#include <optional>

/// Which tasks of a trace took too long, and why (after Pinto and others, 2018).
namespace lamarck::tools::anomalies {

using traces::Task;
using traces::Trace;

struct Method {
    problems::AnomalyRule rule;
    bool uses_work = false; ///< Each duration is divided by the one that the task's size predicts.
    DetectionOptions options;
};

struct SizeModel {
    std::size_t column = 0; ///< In Trace::work_columns.
    models::SizeCurve curve;
};

/// The tasks of one type on one kind of resource.
struct Group {
    std::uint32_t type = 0;
    std::string kind;
    std::vector<std::uint32_t> tasks;
    double time = 0; ///< The sum of their durations.

    std::optional<SizeModel> size_model;
    bool is_relative = false;   ///< Its values are durations divided by the expected ones.
    std::vector<double> values; ///< Those of the tasks that were compared, sorted.
    problems::DurationSummary summary{};
    double threshold = HUGE_VAL;
    std::size_t anomalies = 0;

    /// The tasks' sizes explain much of their durations and were not corrected for, so the anomalies may just be large
    /// tasks.
    bool is_confounded() const { return size_model && !is_relative; }
};

struct TaskFlag {
    double value = 0; ///< What was compared with its group's threshold.
    std::uint32_t group = 0;
    bool is_compared = false; ///< False if its group is relative and its size is unknown.
    bool is_anomalous = false;
};

struct Flags {
    std::vector<Group> groups;   ///< By the type's name, and then by kind.
    std::vector<TaskFlag> tasks; ///< In the trace's order.
    std::size_t anomalies = 0;
    double time = 0; ///< The sum of all durations.
    bool has_several_kinds = false;

    const Group& group_of(std::size_t task) const { return groups[tasks[task].group]; }

    /// How long the task would have taken at its group's median. Requires TaskFlag::is_compared.
    double usual_duration(const Trace& trace, std::size_t task) const;
};

/// Compares each task with its group's threshold. Values that differ from it by less than a millionth, or by the
/// rounding of times, count as equal to it. A run in a database is always taken relative to the other runs of its
/// trial.
Flags flag_tasks(const Trace& trace, const Method& method);

} // namespace lamarck::tools::anomalies
