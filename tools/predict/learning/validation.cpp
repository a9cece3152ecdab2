#include "tools/predict/learning/validation.hpp"

#include "models/regressors/order.hpp"
#include "models/summary.hpp"
#include "support/parallel.hpp"
#include "tools/predict/learning/training.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace lamarck::tools::predict {
namespace {

struct Fold {
    Rows training;
    Rows held_out;
};

/// Assigns the kernels to at most `most` folds, round-robin.
std::vector<Fold> folds_of(const Task& task, const Rows& rows, std::size_t most)
{
    std::vector<Fold> folds;
    for (std::size_t position = 0, turn = 0; position < rows.size(); ++position) {
        turn += position > 0 && task.pairs[rows[position]].kernel != task.pairs[rows[position - 1]].kernel ? 1 : 0;
        folds.resize(std::max(folds.size(), turn % most + 1));
        folds[turn % most].held_out.push_back(rows[position]);
    }
    for (Fold& fold : folds) {
        std::set_difference(rows.begin(), rows.end(), fold.held_out.begin(), fold.held_out.end(),
                            std::back_inserter(fold.training));
    }
    return folds;
}

/// For each kind of model, a value for each pair of the task.
using Predictions = std::vector<std::vector<double>>;

void predict_held_out(const Task& task, const Fold& fold, const std::vector<ModelKind>& kinds,
                      const LearningOptions& options, Predictions& predictions)
{
    Training training(task, fold.training, options);
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        const FittedModel model = training.fit(kinds[kind]);
        for (const std::size_t row : fold.held_out) {
            predictions[kind][row] = model.predict(task.pairs[row].source);
        }
    }
}

double median_error(const Task& task, const Rows& rows, const std::vector<double>& predicted)
{
    std::vector<double> errors(rows.size());
    std::transform(rows.begin(), rows.end(), errors.begin(), [&](std::size_t row) {
        const double error = std::abs(predicted[row] / task.pairs[row].target - 1);
        return std::isnan(error) ? HUGE_VAL : error;
    });
    return models::median(errors);
}

std::vector<double> log_errors(const Task& task, const Rows& rows, const std::vector<double>& predicted)
{
    std::vector<double> errors(rows.size());
    std::transform(rows.begin(), rows.end(), errors.begin(), [&](std::size_t row) {
        return std::fmin(std::abs(std::log(predicted[row] / task.pairs[row].target)), 100);
    });
    return errors;
}

/// The mean loss of each kernel.
std::vector<double> kernel_losses(const Task& task, const Rows& rows, const std::vector<double>& predicted,
                                  double max_loss)
{
    const std::vector<double> errors = log_errors(task, rows, predicted);
    std::map<std::size_t, std::vector<double>> by_kernel;
    for (std::size_t position = 0; position < rows.size(); ++position) {
        by_kernel[task.pairs[rows[position]].kernel].push_back(std::min(errors[position], max_loss));
    }
    std::vector<double> losses(by_kernel.size());
    std::transform(by_kernel.begin(), by_kernel.end(), losses.begin(),
                   [](const auto& one) { return models::mean(one.second); });
    return losses;
}

/// Whether the mean gain over the others reaches so many standard errors, which may be negative.
bool gains_at_least(const std::vector<double>& losses, std::vector<double> others, double standard_errors)
{
    std::transform(others.begin(), others.end(), losses.begin(), others.begin(), std::minus());
    const double gain = models::mean(others);
    double squares = 0;
    for (const double one : others) {
        squares += (one - gain) * (one - gain);
    }
    const double error = std::sqrt(squares / static_cast<double>(others.size() * (others.size() - 1)));
    return gain > standard_errors * error - 1e-9;
}

/// `losses` are by kind and kernel. With few kernels the lowest loss is mostly luck, and following it does worse than
/// any one model, so the blend is favoured.
std::size_t pick_model_kind(const std::vector<ModelKind>& kinds, const std::vector<std::vector<double>>& losses,
                            const LearningOptions& options)
{
    std::size_t best = 0;
    for (std::size_t kind = 1; kind < kinds.size(); ++kind) {
        best = best == 0 || models::mean(losses[kind]) < models::mean(losses[best]) ? kind : best;
    }
    // Otherwise the user has named a learner.
    if (kinds.back().learner != Learner::blend || kinds.size() == 2) {
        return best;
    }
    const std::size_t blend = kinds.size() - 1;
    const std::size_t favourite = gains_at_least(losses[0], losses[blend], options.clear_gain_of_ratio) ? 0 : blend;
    return gains_at_least(losses[favourite], losses[best], -options.clear_gain) ? favourite : best;
}

Choice choose_among(const Task& task, const Rows& rows, const LearningOptions& options)
{
    const std::vector<ModelKind> kinds = candidate_kinds(options.learner, options.response, task.has_base);
    Predictions predictions(kinds.size(), std::vector<double>(task.pairs.size()));
    const std::vector<Fold> folds = folds_of(task, rows, options.folds);
    support::parallel_for(folds.size(),
                          [&](std::size_t fold) { predict_held_out(task, folds[fold], kinds, options, predictions); });
    Choice choice;
    std::vector<std::vector<double>> losses;
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        choice.scores.push_back({kinds[kind], median_error(task, rows, predictions[kind])});
        losses.push_back(kernel_losses(task, rows, predictions[kind], options.max_loss));
    }
    const std::size_t best = pick_model_kind(kinds, losses, options);
    choice.model_kind = kinds[best];
    // The new kernel is one more that could be the worst, which matters where there are few (conformal prediction).
    const double share = k_interval_share * (1 + 1 / static_cast<double>(losses[0].size()));
    choice.factor = std::exp(
        models::weighted_quantile(log_errors(task, rows, predictions[best]), kernel_weights(task, rows), share));
    return choice;
}

} // namespace

Choice choose_model_kind(const Task& task, const LearningOptions& options)
{
    return choose_among(task, all_rows(task), options);
}

Evaluation evaluate(const Task& task, const LearningOptions& options)
{
    const Rows rows = all_rows(task);
    const std::vector<Fold> folds =
        folds_of(task, rows, task.kernels() <= options.max_leave_one_out ? task.kernels() : options.folds);
    const std::vector<ModelKind> baselines = baseline_kinds();
    Predictions predictions(baselines.size() + 1, std::vector<double>(rows.size()));
    Evaluation evaluation{std::vector<Evaluation::HeldOut>(rows.size()), folds.size()};
    support::parallel_for(folds.size(), [&](std::size_t number) {
        const Fold& fold = folds[number];
        const Choice choice = choose_among(task, fold.training, options);
        std::vector<ModelKind> kinds = baselines;
        kinds.push_back(choice.model_kind);
        predict_held_out(task, fold, kinds, options, predictions);
        for (const std::size_t row : fold.held_out) {
            evaluation.pairs[row] = {predictions.back()[row], choice.factor, choice.model_kind};
        }
    });
    evaluation.error = median_error(task, rows, predictions.back());
    for (std::size_t baseline = 0; baseline < baselines.size(); ++baseline) {
        evaluation.baselines.push_back({baselines[baseline], median_error(task, rows, predictions[baseline])});
    }
    std::vector<double> covered;
    std::vector<double> right;
    for (const std::size_t row : rows) {
        const Evaluation::HeldOut& held_out = evaluation.pairs[row];
        const double target = task.pairs[row].target;
        const double source = task.pairs[row].source.of(task.quantity);
        covered.push_back(std::abs(std::log(held_out.predicted / target)) <= std::log(held_out.factor) + 1e-12 ? 1 : 0);
        right.push_back((held_out.predicted < source) == (target < source) ? 1 : 0);
    }
    evaluation.coverage = models::mean(covered);
    evaluation.right_platform_share = task.has_base ? std::optional(models::mean(right)) : std::nullopt;
    return evaluation;
}

} // namespace lamarck::tools::predict
