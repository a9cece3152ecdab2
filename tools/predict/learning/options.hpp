#pragma once

#include "tools/predict/learning/model_kind.hpp"

#include <cstddef>

namespace lamarck::tools::predict {

/// How models are fitted and chosen. None of this affects what a saved model predicts.
struct LearningOptions {
    // What the user has chosen. Cross-validation chooses what is left empty.
    std::optional<Learner> learner;
    std::optional<Response> response;

    // Selecting inputs and rows.
    std::size_t max_inputs = 10;          ///< The most inputs that are selected for a model.
    std::size_t max_quadratic_inputs = 4; ///< The same for a quadratic model.
    double max_input_correlation = 0.9;   ///< An input that correlates more with a selected one is left out.
    std::size_t max_rows_per_kernel = 16; ///< More sizes of a kernel add little, and slow the fits.
    std::size_t max_rows = 1000;          ///< The most rows that a model is fitted to.

    // Fitting.
    std::size_t trees = 50;         ///< The size of a forest.
    double ratio_penalty = 1;       ///< The ridge penalty, in kernels, that draws a log-ratio towards a constant.
    double value_penalty = 0.01;    ///< The same for the other responses, which have no such prior.
    double ratio_prior_kernels = 2; ///< The weight, in kernels, of the constant ratio in the blend.

    // Cross-validation.
    std::size_t folds = 10;             ///< For choosing a model, and for evaluating with many kernels.
    std::size_t max_leave_one_out = 50; ///< Up to this many kernels, the evaluation leaves out one at a time.
    double max_loss = 1;                ///< Caps a log error, so that one useless prediction cannot decide the choice.
    double clear_gain_of_ratio = 2;     ///< The standard errors by which the constant ratio must beat the blend.
    double clear_gain = 3;              ///< The same for other models. The best of many is more often lucky.
};

} // namespace lamarck::tools::predict
