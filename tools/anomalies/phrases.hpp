#pragma once

#include "tools/anomalies/wording.hpp"

namespace lamarck::tools::anomalies {

/// `4.1 %`, `57 %`.
std::string percent(double share);

/// `2.406 ms`.
std::string with_unit(double value, const std::string& unit);

/// `time (ms)`.
std::string label_with_unit(const std::string& quantity, const std::string& unit);

/// A time in the trace without its unit, with enough digits to find it there.
std::string format_time(const traces::Trace& trace, double time);

/// The unit of a group's values.
std::string unit_of(const AnomalyReport& report, const Group& group);

/// `dgemm on CUDA`, or the type alone where all resources are of one kind.
std::string name_of(const AnomalyReport& report, const Group& group);

/// `task`, or `run` for a database.
std::string noun_of(const AnomalyReport& report);

/// `a, b and c`; of many, the first few and their number.
std::string format_list(std::vector<std::string> names);

} // namespace lamarck::tools::anomalies
