#include "cli/context.hpp"

#include "analysis/anomalies/count.hpp"
#include "cli/signals.hpp"

namespace lamarck::cli {

service::Audience context_for(service::Listener& listener)
{
    return {listener, watch_signals(), analysis::anomalies::count_anomalies};
}

service::Audience silent_context()
{
    static service::Listener nobody;
    return context_for(nobody);
}

} // namespace lamarck::cli
