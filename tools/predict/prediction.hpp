#pragma once

#include "tools/predict/estimate.hpp"

namespace lamarck::tools::predict {

struct PredictionRequest {
    std::vector<Source> sources;
    Columns columns;
    std::string from;            ///< With a saved model it may be empty.
    std::vector<std::string> to; ///< None stands for all.
    LearningOptions learning;
    std::optional<std::filesystem::path> saved_model; ///< In place of learning.
    bool evaluates = false;
};

struct Prediction {
    std::vector<FileSummary> files;
    Model model;
    std::vector<Evaluation> evaluations; ///< One for each quantity model, if they were asked for.
    std::vector<Estimate> estimates;
    std::vector<std::string> remarks;
};

/// Reads, learns or loads, and predicts. `on_read` sees the files' roles before anything can fail for them.
/// Throws InputError.
Prediction predict(const PredictionRequest& request, void (*on_read)(const std::vector<FileSummary>&));

} // namespace lamarck::tools::predict
