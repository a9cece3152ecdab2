#include "tools/predict/learning/fitted.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::tools::predict {

bool Range::is_exceeded_by(double value) const
{
    constexpr double k_margin = 0.2;
    return value < low - k_margin * std::abs(low) || value > high + k_margin * std::abs(high);
}

double Scaler::transformed(double value, const ModelKind& model_kind) const
{
    if (model_kind.response == Response::value) {
        return value;
    }
    if (model_kind.is_plain) {
        return std::copysign(std::log1p(std::abs(value)), value);
    }
    // A ratio levels off where it was not seen, while a time must go on growing.
    value = model_kind.response == Response::log_ratio ? std::clamp(value, range.low, range.high) : value;
    // A logarithm that admits zero and does not depend on the unit.
    return std::asinh(2 * value / least);
}

std::vector<double> FittedModel::scaled_inputs(const Observation& source) const
{
    const Inputs all(source.counters.size());
    std::vector<double> row(inputs.size());
    std::transform(inputs.begin(), inputs.end(), row.begin(), [&](const ModelInput& input) {
        const Scaler& scaler = input.scaler;
        const double scaled =
            (scaler.transformed(all.value(input.position, source), model_kind) - scaler.mean) / scaler.deviation;
        return std::isfinite(scaled) ? scaled : 0;
    });
    return row;
}

double FittedModel::predict(const Observation& source) const
{
    const double base = has_base ? source.of(quantity) : 1;
    if (regressors.empty()) {
        return ratio * base;
    }
    const std::vector<double> row = scaled_inputs(source);
    const auto prediction_of = [&](const models::Regressor& regressor) {
        const double output = regressor(row);
        const double unclamped = model_kind.response == Response::value
                                     ? output
                                     : (model_kind.response == Response::log_ratio ? base : 1) * std::exp(output);
        return model_kind.is_plain ? unclamped : base * std::min(allowed.high, std::max(allowed.low, unclamped / base));
    };
    if (regressors.size() == 1) {
        return prediction_of(regressors.front());
    }
    double learnt = 0;
    for (const models::Regressor& regressor : regressors) {
        learnt += std::log(prediction_of(regressor));
    }
    return std::exp(std::lerp(std::log(ratio * base), learnt / static_cast<double>(regressors.size()), blend_weight));
}

} // namespace lamarck::tools::predict
