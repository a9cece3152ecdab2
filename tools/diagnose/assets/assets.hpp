#pragma once

#include "support/asset.hpp"

namespace lamarck::tools::diagnose {

extern const support::Asset k_rules_json;
extern const support::Asset k_compile_sh;

} // namespace lamarck::tools::diagnose
