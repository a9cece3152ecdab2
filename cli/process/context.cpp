#include "cli/process/context.hpp"

#include "cli/process/signals.hpp"
#include "tools/anomalies/detection/count.hpp"

namespace lamarck::cli {

search::SearchContext context_for(search::Listener& listener)
{
    return {listener, watch_signals(), tools::anomalies::count_anomalies};
}

search::SearchContext silent_context()
{
    static search::Listener silent;
    return context_for(silent);
}

} // namespace lamarck::cli
