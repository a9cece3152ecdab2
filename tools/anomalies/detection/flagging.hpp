#pragma once

#include "models/outliers/size_curve.hpp"
#include "problems/anomaly_rule.hpp"
#include "tools/anomalies/traces/trace.hpp"

#include <cmath>
#include <optional>

/// Which tasks of a trace took too long, and why (after Pinto and others, 2018).
namespace lamarck::tools::anomalies {

using traces::Task;
using traces::Trace;

struct Method {
    problems::AnomalyRule rule;
    bool uses_work = false; ///< Tasks are judged by their duration over that which their size predicts.
};

struct Sizing {
    std::size_t column = 0; ///< In Trace::work_columns.
    models::SizeCurve curve;
};

/// The tasks of one type on one kind of resource.
struct Group {
    std::uint32_t type = 0;
    std::string kind;
    std::vector<std::uint32_t> tasks;
    double time = 0; ///< The sum of their durations.

    std::optional<Sizing> sizing;
    bool is_relative = false;   ///< Its values are durations over the expected ones, and not durations.
    std::vector<double> values; ///< Of the tasks that were judged, sorted.
    problems::DurationSummary summary{};
    double threshold = HUGE_VAL;
    std::size_t anomalies = 0;

    /// Sizes account for much of the durations and were not allowed for, so its anomalies may just be large tasks.
    bool is_blurred() const { return sizing && !is_relative; }
};

struct TaskFlag {
    double value = 0; ///< What was compared with its group's threshold.
    std::uint32_t group = 0;
    bool is_judged = false; ///< Not if its group is relative and its size is unknown.
    bool is_anomalous = false;
};

struct Flags {
    std::vector<Group> groups;   ///< By the type's name, and then by kind.
    std::vector<TaskFlag> tasks; ///< In the trace's order.
    std::size_t anomalies = 0;
    double time = 0; ///< The sum of all durations.
    bool has_several_kinds = false;

    const Group& group_of(std::size_t task) const { return groups[tasks[task].group]; }

    /// How long the task would have taken at its group's median. It must have been judged.
    double usual_duration(const Trace& trace, std::size_t task) const;
};

/// Values that differ from the threshold by less than a millionth, or by the rounding of times, count as equal to it.
/// The runs of a database are always relative to their trial's.
Flags flag_tasks(const Trace& trace, const Method& method);

} // namespace lamarck::tools::anomalies
