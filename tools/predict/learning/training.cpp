#include "tools/predict/learning/training.hpp"

#include "models/regressors/order.hpp"
#include "models/summary.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lamarck::tools::predict {
namespace {

/// The plain regressions are fixed baselines, so these are no options.
constexpr std::size_t k_plain_inputs = 6;

/// Small enough only to choose among equally good fits.
constexpr double k_plain_penalty = 1e-11;

Rows evenly_spread(std::span<const std::size_t> rows, std::size_t most)
{
    Rows some(std::min(most, rows.size()));
    for (std::size_t position = 0; position < some.size(); ++position) {
        some[position] = rows[(2 * position + 1) * rows.size() / (2 * some.size())];
    }
    return some;
}

Rows subsample(const Task& task, const Rows& rows, const LearningOptions& options)
{
    Rows kept;
    for (auto first = rows.begin(); first != rows.end();) {
        const auto end = std::find_if(
            first, rows.end(), [&](std::size_t row) { return task.pairs[row].kernel != task.pairs[*first].kernel; });
        const Rows some = evenly_spread({first, end}, options.max_rows_per_kernel);
        kept.insert(kept.end(), some.begin(), some.end());
        first = end;
    }
    return evenly_spread(kept, options.max_rows);
}

/// What the response is a multiple of: the source's value, or 1.
struct Base {
    Quantity quantity;
    bool is_source;

    Base(const Task& task, Response response)
        : quantity(task.quantity), is_source(task.has_base && response == Response::log_ratio)
    {
    }

    double of(const Observation& source) const { return is_source ? source.of(quantity) : 1; }
};

std::vector<double> multiples_of(const Base& base, const Task& task, const Rows& rows)
{
    std::vector<double> multiples(rows.size());
    std::transform(rows.begin(), rows.end(), multiples.begin(),
                   [&](std::size_t row) { return task.pairs[row].target / base.of(task.pairs[row].source); });
    return multiples;
}

/// Missing values become the median of the others. All are 0 if more than a fifth are missing.
std::vector<double> column_of(const Task& task, const Rows& rows, const Inputs& inputs, std::size_t input)
{
    std::vector<double> values(rows.size());
    std::transform(rows.begin(), rows.end(), values.begin(),
                   [&](std::size_t row) { return inputs.value(input, task.pairs[row].source); });
    const auto is_missing = [](double value) { return !std::isfinite(value); };
    std::vector<double> known = values;
    if (const std::size_t missing = std::erase_if(known, is_missing); 5 * missing > values.size()) {
        std::fill(values.begin(), values.end(), 0);
    } else if (missing > 0) {
        std::replace_if(values.begin(), values.end(), is_missing, models::median(known));
    }
    return values;
}

Range range_of(const std::vector<double>& values)
{
    const auto [low, high] = std::minmax_element(values.begin(), values.end());
    return {*low, *high};
}

Scaler scaler_for(std::vector<double> values, const std::vector<double>& weights, const ModelKind& model_kind)
{
    Scaler scaler{range_of(values), HUGE_VAL};
    for (const double value : values) {
        scaler.least = value == 0 ? scaler.least : std::min(scaler.least, std::abs(value));
    }
    std::transform(values.begin(), values.end(), values.begin(),
                   [&](double value) { return scaler.transformed(value, model_kind); });
    scaler.mean = std::inner_product(values.begin(), values.end(), weights.begin(), 0.0);
    double variance = 0;
    for (std::size_t row = 0; row < values.size(); ++row) {
        variance += weights[row] * (values[row] - scaler.mean) * (values[row] - scaler.mean);
    }
    // A constant input's deviation is only rounding error, and dividing by it would blow up any other value.
    scaler.deviation = scaler.range.low < scaler.range.high ? std::sqrt(variance) : 0;
    return scaler;
}

/// The responses and weights. The caller adds the inputs.
models::Examples examples_for(const ModelKind& model_kind, const Task& task, const Rows& rows)
{
    models::Examples examples{{}, multiples_of({task, model_kind.response}, task, rows), kernel_weights(task, rows)};
    const double least = *std::min_element(examples.responses.begin(), examples.responses.end());
    for (std::size_t row = 0; row < rows.size(); ++row) {
        double& response = examples.responses[row];
        if (model_kind.is_plain) {
            examples.weights[row] = 1;
        } else if (model_kind.response == Response::value) {
            // Relative errors count, or the longest run would decide everything.
            examples.weights[row] *= std::pow(std::max(least / response, 1e-9), 2);
        }
        response = model_kind.response == Response::value ? response : std::log(response);
    }
    const double total = std::accumulate(examples.weights.begin(), examples.weights.end(), 0.0);
    for (double& weight : examples.weights) {
        weight /= total;
    }
    return examples;
}

models::Regressor fit_regressor(const ModelKind& model_kind, const models::Examples& examples, double kernels,
                                const LearningOptions& options)
{
    support::Random random(0);
    if (model_kind.learner == Learner::network) {
        return models::fit_network(examples, random);
    }
    if (model_kind.learner == Learner::forest) {
        return models::fit_forest(examples, options.trees, random);
    }
    const double strength = model_kind.response == Response::log_ratio ? options.ratio_penalty : options.value_penalty;
    return models::fit_polynomial(examples, {model_kind.learner == Learner::quadratic,
                                             model_kind.is_plain ? k_plain_penalty : strength / kernels,
                                             !model_kind.is_plain && model_kind.response != Response::value});
}

/// A model without inputs and regressors. Its predictions stay within the ratios seen, or, without a base, within a
/// wide margin of the values seen.
FittedModel bare_model(const ModelKind& model_kind, const Task& task, const Rows& rows)
{
    const std::vector<double> ratios = multiples_of({task, Response::log_ratio}, task, rows);
    const Range seen = range_of(ratios);
    const double margin = task.has_base ? 1 : 1000;
    return {model_kind, task.quantity, task.has_base, models::median(ratios), {seen.low / margin, seen.high * margin}};
}

} // namespace

Training::Training(const Task& task, Rows rows, const LearningOptions& options)
    : m_task(task), m_options(options), m_inputs(task.pairs.front().source.counters.size()), m_rows(std::move(rows)),
      m_subsample(subsample(task, m_rows, options))
{
    for (std::size_t position = 1; position < m_rows.size(); ++position) {
        m_kernels += task.pairs[m_rows[position]].kernel != task.pairs[m_rows[position - 1]].kernel ? 1 : 0;
    }
}

FittedModel Training::fit(const ModelKind& model_kind)
{
    if (model_kind.learner == Learner::ratio) {
        return fit_ratio();
    }
    return model_kind.learner == Learner::blend ? fit_blend(model_kind.response) : fit_learner(model_kind);
}

FittedModel Training::fit_ratio() const
{
    FittedModel model = bare_model({}, m_task, m_rows);
    if (const std::size_t input = m_inputs.position_of(m_task.quantity); m_task.has_base) {
        model.inputs.push_back({input, range_of(column_of(m_task, m_rows, m_inputs, input))});
    }
    return model;
}

FittedModel Training::fit_blend(Response response)
{
    // These learners all take the same inputs, scaled alike.
    FittedModel model = fit_learner({Learner::linear, response});
    model.model_kind.learner = Learner::blend;
    model.regressors.push_back(fit_learner({Learner::network, response}).regressors.front());
    model.regressors.push_back(fit_learner({Learner::forest, response}).regressors.front());
    model.blend_weight = m_task.has_base ? m_kernels / (m_kernels + m_options.ratio_prior_kernels) : 1;
    return model;
}

const std::vector<std::size_t>& Training::best_inputs(const ModelKind& model_kind)
{
    const auto [entry, is_new] =
        m_best_inputs.try_emplace({Base(m_task, model_kind.response).is_source, model_kind.is_plain});
    if (is_new) {
        const Rows& rows = model_kind.is_plain ? m_rows : m_subsample;
        std::vector<models::Ranks> columns;
        for (std::size_t input = 0; input < m_inputs.size() && (!model_kind.is_plain || m_inputs.is_counter(input));
             ++input) {
            columns.emplace_back(column_of(m_task, rows, m_inputs, input));
        }
        const models::Ranks response(multiples_of({m_task, model_kind.response}, m_task, rows));
        entry->second = model_kind.is_plain ? models::select_by_rank(columns, response, k_plain_inputs, 1)
                                            : models::select_by_rank(columns, response, m_options.max_inputs,
                                                                     m_options.max_input_correlation);
    }
    return entry->second;
}

const FittedModel& Training::fit_learner(const ModelKind& model_kind)
{
    if (const auto known = m_fitted.find(model_kind.name()); known != m_fitted.end()) {
        return known->second;
    }
    std::vector<std::size_t> chosen = best_inputs(model_kind);
    chosen.resize(std::min(chosen.size(), model_kind.learner == Learner::quadratic ? m_options.max_quadratic_inputs
                                                                                   : m_options.max_inputs));
    const std::size_t own = m_inputs.position_of(m_task.quantity);
    if (m_task.has_base && !model_kind.is_plain && std::find(chosen.begin(), chosen.end(), own) == chosen.end()) {
        chosen.push_back(own);
    }
    const Rows& rows = model_kind.is_plain ? m_rows : m_subsample;
    models::Examples examples = examples_for(model_kind, m_task, rows);
    FittedModel model = bare_model(model_kind, m_task, m_rows);
    for (const std::size_t input : chosen) {
        model.inputs.push_back({input, range_of(column_of(m_task, m_rows, m_inputs, input)),
                                scaler_for(column_of(m_task, rows, m_inputs, input), examples.weights, model_kind)});
    }
    for (const std::size_t row : rows) {
        examples.inputs.push_back(model.scaled_inputs(m_task.pairs[row].source));
    }
    model.regressors.push_back(fit_regressor(model_kind, examples, m_kernels, m_options));
    return m_fitted[model_kind.name()] = std::move(model);
}

Rows all_rows(const Task& task)
{
    Rows rows(task.pairs.size());
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
}

std::vector<double> kernel_weights(const Task& task, const Rows& rows)
{
    std::map<std::size_t, std::size_t> sizes;
    for (const std::size_t row : rows) {
        ++sizes[task.pairs[row].kernel];
    }
    std::vector<double> weights(rows.size());
    std::transform(rows.begin(), rows.end(), weights.begin(), [&](std::size_t row) {
        return 1 / static_cast<double>(sizes.size() * sizes[task.pairs[row].kernel]);
    });
    return weights;
}

} // namespace lamarck::tools::predict
