#pragma once

#include "service/report/assets.hpp"

namespace lamarck::service::diagnose {

extern const report::Asset k_rules_json;
extern const report::Asset k_compile_sh;

} // namespace lamarck::service::diagnose
