#pragma once

#include "tools/anomalies/detection/anomaly_report.hpp"

/// An inquiry into a trace as words, tables, JSON and a page with charts.
namespace lamarck::tools::anomalies {

struct Conclusion {
    std::string headline;
    std::string evidence;
    std::string advice;
};

Conclusion conclusion_on_cause(const AnomalyReport& report, std::size_t cause);
Conclusion conclusion_on_modes(const AnomalyReport& report, const Multimodal& found);
/// Nothing unless some group is blurred by its tasks' sizes.
std::optional<Conclusion> conclusion_on_sizes(const AnomalyReport& report);
std::optional<Conclusion> conclusion_on_idleness(const AnomalyReport& report);

/// All of them, but the modes of only the five groups that take most time.
std::vector<Conclusion> conclusions_of(const AnomalyReport& report);

/// "9 of 220 tasks are anomalous (4.1 %)".
std::string verdict_of(const AnomalyReport& report);

/// What was read, and the rule.
std::string method_of(const AnomalyReport& report);

/// For a trace without a cause.
std::string absence_of_causes(const AnomalyReport& report);

} // namespace lamarck::tools::anomalies
