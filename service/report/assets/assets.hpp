#pragma once

#include "service/report/assets.hpp"

namespace lamarck::service::report {

extern const Asset k_report_css;
extern const Asset k_report_js;

} // namespace lamarck::service::report
