#pragma once

#include "evaluator/problem/resolved_problem.hpp"
#include "knowledge/published/advice.hpp"
#include "knowledge/transfer/suggestion.hpp"

#include <variant>

namespace lamarck::knowledge {

struct Recommendation {
    problems::Configuration configuration;

    /// Why the model chose it. Each kind has a `json(space)` that gives an object.
    std::variant<Suggestion, published::Advice> explanation;
};

/// A model of `recommend`. Both functions throw TooLittleKnown where the evidence does not support an answer.
class Recommender {
public:
    virtual ~Recommender() = default;

    /// Adapts `plan`, whose budget is the number of probes, into the search that measures them. Nothing if none is left
    /// to measure.
    virtual std::optional<results::Plan> plan_probes(const evaluator::ResolvedProblem& resolved,
                                                     const Evidence& evidence, results::Plan plan) const = 0;

    virtual Recommendation recommend(const Evidence& evidence) const = 0;
};

} // namespace lamarck::knowledge
