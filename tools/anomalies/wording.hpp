#pragma once

#include "tools/anomalies/detection/anomaly_report.hpp"

/// An AnomalyReport as sentences.
namespace lamarck::tools::anomalies {

struct Finding {
    std::string headline;
    std::string evidence;
    std::string advice;
};

Finding finding_on_cause(const AnomalyReport& report, std::size_t cause);
Finding finding_on_modes(const AnomalyReport& report, const Multimodal& found);
/// Nothing unless some group is confounded by its tasks' sizes.
std::optional<Finding> finding_on_sizes(const AnomalyReport& report);
std::optional<Finding> finding_on_idleness(const AnomalyReport& report);

/// All findings, but the modes of only the five groups that take most time.
std::vector<Finding> all_findings(const AnomalyReport& report);

/// "9 of 220 tasks are anomalous (4.1 %)".
std::string summary_line(const AnomalyReport& report);

/// What was read, and the rule.
std::string describe_method(const AnomalyReport& report);

/// The sentence for a report without causes.
std::string no_cause_message(const AnomalyReport& report);

} // namespace lamarck::tools::anomalies
