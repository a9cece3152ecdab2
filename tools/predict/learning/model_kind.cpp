#include "tools/predict/learning/model_kind.hpp"

namespace lamarck::tools::predict {

const std::vector<std::string>& learner_names()
{
    static const std::vector<std::string> k_names{"ratio", "linear", "quadratic", "network", "forest", "blend"};
    return k_names;
}

const std::vector<std::string>& response_names()
{
    static const std::vector<std::string> k_names{"value", "log-value", "log-ratio"};
    return k_names;
}

std::string ModelKind::name() const
{
    if (is_plain) {
        return response == Response::value ? "linear" : response == Response::log_value ? "loglog" : "logratio";
    }
    const std::string& own = learner_names()[static_cast<std::size_t>(learner)];
    return learner == Learner::ratio ? own : own + " on " + response_names()[static_cast<std::size_t>(response)];
}

std::vector<ModelKind> candidate_kinds(std::optional<Learner> only_learner, std::optional<Response> only_response,
                                       bool has_base)
{
    std::vector<ModelKind> kinds{{}};
    for (const Learner learner :
         {Learner::linear, Learner::quadratic, Learner::network, Learner::forest, Learner::blend}) {
        if (only_learner.value_or(learner) != learner) {
            continue;
        }
        if (only_response) {
            kinds.push_back({learner, *only_response});
            continue;
        }
        // Counts add up to a time, which polynomials can express. The others cannot span its orders of magnitude.
        if (learner == Learner::linear || learner == Learner::quadratic) {
            kinds.push_back({learner, Response::value});
        } else if (has_base && learner != Learner::blend) {
            kinds.push_back({learner, Response::log_value});
        }
        kinds.push_back({learner, has_base ? Response::log_ratio : Response::log_value});
    }
    return kinds;
}

std::vector<ModelKind> baseline_kinds()
{
    return {{},
            {Learner::linear, Response::value, true},
            {Learner::linear, Response::log_value, true},
            {Learner::linear, Response::log_ratio, true}};
}

} // namespace lamarck::tools::predict
