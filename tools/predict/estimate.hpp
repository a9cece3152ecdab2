#pragma once

#include "models/inference.hpp"
#include "tools/predict/model.hpp"

namespace lamarck::tools::predict {

/// A time or power on one platform. A measured one is an interval without width.
struct QuantityEstimate {
    models::Interval value;
    bool is_measured = false;
    std::vector<std::string> warnings; ///< Where it extrapolates, or an input is missing.
};

/// The times and powers of one case on all platforms.
struct Estimate {
    struct Platform {
        std::string name;
        std::optional<QuantityEstimate> time;
        std::optional<QuantityEstimate> power;
    };

    Case which;
    std::vector<Platform> platforms; ///< The source first.

    /// Positions among the platforms. Nothing unless there are two to compare.
    std::optional<std::size_t> fastest;
    std::optional<std::size_t> least_energy; ///< The one with the least product of time and power.
    bool is_clear = false;                   ///< The fastest one's interval overlaps no other.
};

/// Estimates each case of the platform `source` that lacks a value which the model can predict. The estimates use the
/// model's name for that platform, since new measurements are often in a file or folder of another name.
std::vector<Estimate> estimate_cases(const Model& model, const Measurements& measurements, const std::string& source,
                                     std::vector<std::string>& remarks);

/// The names of a model's inputs, the most informative counter first.
std::vector<std::string> inputs_of(const QuantityModel& quantity_model, const Model& model);

} // namespace lamarck::tools::predict
