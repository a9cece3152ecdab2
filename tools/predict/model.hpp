#pragma once

#include "tools/predict/input/sources.hpp"
#include "tools/predict/learning/fitted.hpp"
#include "tools/predict/learning/validation.hpp"

namespace lamarck::tools::predict {

/// What was learnt about one quantity on one platform.
struct QuantityModel {
    std::string target;
    FittedModel fitted;
    double factor = 1;       ///< An interval reaches this many times below and above a prediction.
    std::size_t kernels = 0; ///< How many it was learnt from.
    std::size_t pairs = 0;

    /// The remaining members are not saved.
    std::vector<ModelScore> scores;
    Task task{};
    std::vector<Case> cases; ///< One for each of the task's pairs.
};

/// All that predictions from one platform need.
struct Model {
    std::string source;
    std::vector<std::string> counters;
    Columns columns;            ///< As they were understood, so that further tables are read alike.
    bool is_in_seconds = false; ///< All times are known to be seconds.
    std::vector<QuantityModel> quantity_models;
};

/// The platform that the user's word means. Throws InputError that names `option` and the choices.
std::string require_platform(const Measurements& measurements, const std::string& word, std::string_view option);

/// The median of times and of powers, and of each named counter the mean without outliers.
Observation observe(const Repetitions& runs, const Measurements& measurements,
                    const std::vector<std::string>& counters);

/// Learns time, and power where it was recorded, of the targets, which are all other platforms if none is named.
/// What the user should know goes into `remarks`. Throws InputError if there is too little to learn from.
Model learn(const LoadedSources& loaded, const std::string& source, const std::vector<std::string>& targets,
            const LearningOptions& options, std::vector<std::string>& remarks);

/// "time" or "power".
const std::string& name_of(Quantity quantity);

} // namespace lamarck::tools::predict
