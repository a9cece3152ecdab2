#pragma once

#include "support/formats/json.hpp"
#include "tools/predict/prediction.hpp"

namespace lamarck::tools::predict {

/// What `lamarck predict --json` prints.
support::Json prediction_json(const Prediction& prediction);

} // namespace lamarck::tools::predict
