#pragma once

#include "support/asset.hpp"

namespace lamarck::server {

extern const support::Asset k_live_html;
extern const support::Asset k_client_js;
extern const support::Asset k_order_form_js;
extern const support::Asset k_variants_js;
extern const support::Asset k_live_js;

} // namespace lamarck::server
