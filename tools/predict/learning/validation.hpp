#pragma once

#include "tools/predict/learning/options.hpp"
#include "tools/predict/learning/task.hpp"

/// Errors on kernels that a model has not seen. All of a kernel's pairs are held out together, and take no part in
/// selecting inputs or in fitting.
namespace lamarck::tools::predict {

/// The share of the cases that an interval should cover. It is no option, since saved models do not record it.
constexpr double k_interval_share = 0.8;

/// One to hold out, and two to choose a model with.
constexpr std::size_t k_fewest_kernels = 3;

struct ModelScore {
    ModelKind model_kind;
    double error = 0; ///< The median of |predicted - measured| / measured.
};

struct Choice {
    ModelKind model_kind;
    double factor = 1;              ///< An interval reaches this many times below and above a prediction.
    std::vector<ModelScore> scores; ///< Of the candidates.
};

/// Chooses by cross-validation. The blend is kept unless another model is clearly better, or the user has named one.
Choice choose_model_kind(const Task& task, const LearningOptions& options);

/// Nested cross-validation: the errors and intervals when choose_model_kind is repeated without each kernel.
struct Evaluation {
    struct HeldOut {
        double predicted = 0;
        double factor = 1;
        ModelKind model_kind;
    };

    std::vector<HeldOut> pairs; ///< As in the task.
    std::size_t folds = 0;      ///< Fewer than the kernels where those are many.
    double error = 0;
    double coverage = 0; ///< The share of the intervals that hold the measured value.
    /// The share of the pairs for which it picks the platform with the lower value.
    std::optional<double> right_platform_share;
    std::vector<ModelScore> baselines;
};

Evaluation evaluate(const Task& task, const LearningOptions& options);

} // namespace lamarck::tools::predict
