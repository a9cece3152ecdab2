#pragma once

#include "support/formats/json.hpp"
#include "tools/predict/prediction.hpp"

namespace lamarck::cli {

/// The roles of the files' columns, on the error stream.
void remark_on_files(const std::vector<tools::predict::Understanding>& files);

void print_prediction(const tools::predict::Prediction& prediction);
support::Json prediction_json(const tools::predict::Prediction& prediction);

} // namespace lamarck::cli
