#include "report/sections/sections.hpp"
#include "tools/roofline/page.hpp"

namespace lamarck::report {
using html::Html;
using html::tag;

Html roofline_section(const ProblemView& view)
{
    const results::RooflineSetup setup = results::roofline_setup(view.reader, view.best_result.selection.revision);
    std::vector<tools::roofline::Workload> workloads;
    try {
        workloads = tools::roofline::workloads_of(view.best_result, setup);
    } catch (const support::InputError&) {
        // Most problems count neither flops nor bytes.
        return {};
    }
    if (workloads.empty()) {
        return {};
    }
    if (setup.peak && setup.bandwidth) {
        return tools::roofline::roofline_body({{*setup.peak, *setup.bandwidth}, workloads});
    }
    Html all = tools::roofline::workload_table(workloads, std::nullopt);
    return all += tag("p.note", {"The machine's ceilings are not known yet. ", tag("code", {"lamarck roofline"}),
                                 " measures them, and the next report has the chart."});
}

} // namespace lamarck::report
