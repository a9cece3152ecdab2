#include "service/report/sections/roofline.hpp"
#include "service/report/sections/sections.hpp"

namespace lamarck::service::report {

Html roofline_section(const Study& study)
{
    const results::RooflineSetup setup = results::roofline_setup(study.reader, study.standing.selection.revision);
    std::vector<Workload> workloads;
    try {
        workloads = workloads_of(study.standing, setup);
    } catch (const support::InputError&) {
        // Most problems count neither flops nor bytes.
        return {};
    }
    if (workloads.empty()) {
        return {};
    }
    if (setup.peak && setup.bandwidth) {
        return roofline_body({{*setup.peak, *setup.bandwidth}, workloads});
    }
    Html all = workload_table(workloads, std::nullopt);
    return all += tag("p.note", {"The machine's ceilings are not known yet. ", tag("code", {"lamarck roofline"}),
                                 " measures them, and the next report has the chart."});
}

} // namespace lamarck::service::report
