#pragma once

#include "support/asset.hpp"

namespace lamarck::server {

extern const support::Asset k_live_html;
extern const support::Asset k_live_js;

} // namespace lamarck::server
