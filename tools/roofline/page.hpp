#pragma once

#include "html/markup.hpp"
#include "tools/roofline/roofline.hpp"

namespace lamarck::tools::roofline {

html::Html workload_table(const std::vector<Workload>& workloads, const std::optional<Roof>& roof);

/// What limits the last workload, the chart and the table.
html::Html roofline_body(const Roofline& roofline);

/// The same as a page of its own. `problem` may be empty.
std::string roofline_page(const Roofline& roofline, const std::string& problem);

} // namespace lamarck::tools::roofline
