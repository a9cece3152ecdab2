#pragma once

#include "support/asset.hpp"

namespace lamarck::html {

extern const support::Asset k_report_css;
extern const support::Asset k_report_js;

} // namespace lamarck::html
