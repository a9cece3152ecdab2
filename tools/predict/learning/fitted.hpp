#pragma once

#include "models/regressors/regressors.hpp"
#include "tools/predict/learning/model_kind.hpp"
#include "tools/predict/learning/task.hpp"

/// Saved models hold these numbers, so what is computed from them must never change. How they are fitted may.
namespace lamarck::tools::predict {

struct Range {
    double low = 0;
    double high = 0;

    /// Beyond the range by more than noise would explain.
    bool is_exceeded_by(double value) const;
};

/// Brings an input to a mean of 0 and a deviation of 1.
struct Scaler {
    Range range;
    double least = 0; ///< The least magnitude but 0.
    double mean = 0;
    double deviation = 0;

    /// The value on the scale that the model uses, before it is standardised.
    double transformed(double value, const ModelKind& model_kind) const;
};

struct ModelInput {
    std::size_t position = 0; ///< Among the Inputs.
    Range seen;               ///< In training.
    Scaler scaler{};
};

struct FittedModel {
    ModelKind model_kind;
    Quantity quantity = Quantity::time;
    bool has_base = true;    ///< The ratios below are to the source's value, and otherwise to 1.
    double ratio = 1;        ///< The constant ratio.
    Range allowed;           ///< Each regressor's ratio is clamped to this.
    double blend_weight = 1; ///< The weight of a blend's regressors against the constant ratio.
    std::vector<ModelInput> inputs;
    std::vector<models::Regressor> regressors; ///< None for the constant ratio, and several for a blend.

    /// The regressors' inputs. A missing one counts as its mean.
    std::vector<double> scaled_inputs(const Observation& source) const;

    /// The source must have the quantity if there is a base.
    double predict(const Observation& source) const;
};

} // namespace lamarck::tools::predict
