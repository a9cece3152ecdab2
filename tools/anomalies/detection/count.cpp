#include "tools/anomalies/detection/count.hpp"

#include "support/error.hpp"
#include "tools/anomalies/detection/flagging.hpp"
#include "tools/anomalies/traces/read.hpp"

namespace lamarck::tools::anomalies {

std::size_t count_anomalies(const std::filesystem::path& trace, const problems::MetricSource::Anomalies& source)
{
    const Trace read = traces::read_trace(trace, {source.work});
    // Half a trace has half the anomalies, and would win the search.
    if (read.is_cut) {
        throw support::Failure(source.file + " is cut short; let the program close it before it exits");
    }
    return flag_tasks(read, {problems::AnomalyRule(source.rule, source.file), !source.work.empty()}).anomalies;
}

} // namespace lamarck::tools::anomalies
