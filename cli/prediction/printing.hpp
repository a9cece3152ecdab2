#pragma once

#include "tools/predict/prediction.hpp"

namespace lamarck::cli {

/// Prints the roles of the files' columns to the error stream.
void remark_on_files(const std::vector<tools::predict::FileSummary>& files);

void print_prediction(const tools::predict::Prediction& prediction);

} // namespace lamarck::cli
