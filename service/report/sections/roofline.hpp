#pragma once

#include "service/report/html.hpp"
#include "service/roofline/roofline.hpp"

namespace lamarck::service::report {

Html workload_table(const std::vector<Workload>& workloads, const std::optional<Roof>& roof);

/// What limits the last workload, the chart and the table.
Html roofline_body(const Roofline& roofline);

/// The same as a page of its own. `problem` may be empty.
std::string roofline_page(const Roofline& roofline, const std::string& problem);

} // namespace lamarck::service::report
