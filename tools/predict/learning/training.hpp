#pragma once

#include "tools/predict/learning/fitted.hpp"
#include "tools/predict/learning/options.hpp"

#include <map>

namespace lamarck::tools::predict {

/// Fits models to some of a task's pairs, and sees no others. The same pairs give the same models.
class Training {
public:
    /// The task must outlive it, and need not outlive the models. There must be a row.
    Training(const Task& task, Rows rows, const LearningOptions& options = {});

    FittedModel fit(const ModelKind& model_kind);

private:
    FittedModel fit_ratio() const;
    FittedModel fit_blend(Response response);
    const FittedModel& fit_learner(const ModelKind& model_kind);
    const std::vector<std::size_t>& best_inputs(const ModelKind& model_kind);

    const Task& m_task;
    LearningOptions m_options;
    Inputs m_inputs;
    Rows m_rows;
    Rows m_subsample;
    double m_kernels = 1;
    /// By whether the response is a ratio, and whether the model is plain.
    std::map<std::pair<bool, bool>, std::vector<std::size_t>> m_best_inputs;
    std::map<std::string, FittedModel> m_fitted;
};

Rows all_rows(const Task& task);

/// For each row a weight, such that all kernels weigh the same, and 1 together.
std::vector<double> kernel_weights(const Task& task, const Rows& rows);

} // namespace lamarck::tools::predict
