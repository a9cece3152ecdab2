#include "support/input/line_stream.hpp"
#include "tests/fuzz/target.hpp"
#include "tools/anomalies/json.hpp"
#include "tools/anomalies/page.hpp"
#include "tools/anomalies/traces/read.hpp"

namespace lamarck::fuzz {
namespace {

namespace anomalies = tools::anomalies;

/// Paje, pj_dump, StarVZ, Chrome JSON and plain CSV, and all that is made of them.
const Target k_trace("trace", [](const std::string& input) {
    const bool uses_work = input.size() % 4 == 0;
    auto lines = support::LineStream::of_text(input, "trace");
    const anomalies::AnomalyReport report(anomalies::traces::read_trace(lines, {uses_work ? "auto" : ""}),
                                          {.uses_work = uses_work});
    for (const anomalies::traces::Task& task : report.trace.tasks) {
        require(task.duration >= 0 && task.end >= task.start, "no task ends before it starts");
        require(task.resource < report.trace.resources.size() && task.type < report.trace.types.size(),
                "a task's names exist");
    }
    anomalies::json_of(report, 5).dump();
    anomalies::page_of(report, 5);
});

const Target k_anomaly_rule("anomaly_rule", [](const std::string& input) {
    const problems::AnomalyRule rule(input, "rule");
    require(problems::AnomalyRule(rule.text(), "rule").is_inclusive() == rule.is_inclusive(), "a rule reads back");
    rule.threshold({});
});

} // namespace
} // namespace lamarck::fuzz
