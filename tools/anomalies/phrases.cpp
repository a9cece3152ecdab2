#include "tools/anomalies/phrases.hpp"

#include "html/scale.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::tools::anomalies {

std::string percent(double share)
{
    return share > 0 && share < 0.0005 ? "under 0.1 %"
                                       : fmt::format("{:.{}f} %", 100 * share, share > 0 && share < 0.0995 ? 1 : 0);
}

std::string with_unit(double value, const std::string& unit)
{
    return html::number(value) + (unit.empty() ? "" : " " + unit);
}

std::string label_with_unit(const std::string& quantity, const std::string& unit)
{
    return unit.empty() ? quantity : fmt::format("{} ({})", quantity, unit);
}

std::string format_time(const traces::Trace& trace, double time)
{
    const double digits = 4 - std::floor(std::log10(std::max(trace.end - trace.begin, 1e-9)));
    return fmt::format("{:.{}f}", time, static_cast<int>(std::max(digits, 0.0)));
}

std::string unit_of(const AnomalyReport& report, const Group& group)
{
    return group.is_relative ? "× expected" : report.trace.unit;
}

std::string name_of(const AnomalyReport& report, const Group& group)
{
    return report.trace.types[group.type] + (report.flags.has_several_kinds ? " on " + group.kind : "");
}

std::string noun_of(const AnomalyReport& report)
{
    return report.trace.is_database() ? "run" : "task";
}

std::string format_list(std::vector<std::string> names)
{
    constexpr std::size_t k_most_listed = 6;
    if (names.size() > k_most_listed) {
        const std::size_t more = names.size() - k_most_listed + 1;
        names.resize(k_most_listed);
        names.back() = fmt::format("{} more", more);
    }
    if (names.size() < 2) {
        return support::join(names, "");
    }
    const std::string last = names.back();
    names.pop_back();
    return support::join(names, ", ") + " and " + last;
}

} // namespace lamarck::tools::anomalies
