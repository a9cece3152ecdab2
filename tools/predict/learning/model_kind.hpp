#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lamarck::tools::predict {

/// `ratio` is the constant ratio, and `blend` the geometric mean of several others.
enum class Learner { ratio, linear, quadratic, network, forest, blend };

/// What is learnt: the quantity on the target, its logarithm, or that of its ratio to the source's.
enum class Response { value, log_value, log_ratio };

/// In the order of the enumerations.
const std::vector<std::string>& learner_names();
const std::vector<std::string>& response_names();

/// A kind of model.
struct ModelKind {
    Learner learner = Learner::ratio;
    Response response = Response::log_ratio;

    /// A baseline: ordinary least squares on six counters as they are, with every row counting the same.
    bool is_plain = false;

    /// "forest on log-ratio".
    std::string name() const;
    bool operator==(const ModelKind&) const = default;
};

/// The kinds to choose from, with a blend last. The constant ratio is first, and always there for comparison.
std::vector<ModelKind> candidate_kinds(std::optional<Learner> only_learner, std::optional<Response> only_response,
                                       bool has_base);

/// The constant ratio and the plain regressions.
std::vector<ModelKind> baseline_kinds();

} // namespace lamarck::tools::predict
