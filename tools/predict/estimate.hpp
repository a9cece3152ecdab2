#pragma once

#include "models/inference.hpp"
#include "tools/predict/model.hpp"

namespace lamarck::tools::predict {

/// A value on one platform. A measured one is an interval without width.
struct Figure {
    models::Interval value;
    bool is_measured = false;
    std::vector<std::string> warnings; ///< Where it extrapolates, or an input is missing.
};

/// What to expect of one case.
struct Estimate {
    struct Platform {
        std::string name;
        std::optional<Figure> time;
        std::optional<Figure> power;
    };

    Case which;
    std::vector<Platform> platforms; ///< The source first.

    /// Positions among the platforms. Nothing unless there are two to compare.
    std::optional<std::size_t> fastest;
    std::optional<std::size_t> thriftiest; ///< With the least energy.
    bool is_clear = false;                 ///< The fastest one's interval overlaps no other.
};

/// For the cases of the platform `source` that lack something which the model can predict. It is called as the model
/// calls it, since new measurements are often in a file or folder of another name.
std::vector<Estimate> estimate_case(const Model& model, const Measurements& measurements, const std::string& source,
                                    std::vector<std::string>& remarks);

/// The names of what a lesson's model reads, the most telling counter first.
std::vector<std::string> inputs_of(const QuantityModel& quantity_model, const Model& model);

} // namespace lamarck::tools::predict
