#pragma once

#include "service/report/assets.hpp"

namespace lamarck::service::serve {

extern const report::Asset k_live_html;
extern const report::Asset k_live_js;

} // namespace lamarck::service::serve
