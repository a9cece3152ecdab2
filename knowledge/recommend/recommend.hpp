#pragma once

#include "evaluator/problem/resolved_problem.hpp"
#include "knowledge/published/advice.hpp"
#include "knowledge/transfer/suggestion.hpp"

#include <variant>

namespace lamarck::knowledge {

struct Recommendation {
    problems::Configuration configuration;

    /// What the model has to say about it. Each kind has a `json(space)` that gives an object.
    std::variant<Suggestion, published::Advice> grounds;
};

/// A model of `recommend`. Both functions throw TooLittleKnown where the evidence does not support an answer.
class Recommender {
public:
    virtual ~Recommender() = default;

    /// The search that measures the probes: `plan`, whose budget is their number, as the model wants it.
    /// Nothing if none is left to measure.
    virtual std::optional<results::Plan> plan_probes(const evaluator::ResolvedProblem& resolved,
                                                     const Evidence& evidence, results::Plan plan) const = 0;

    virtual Recommendation recommend(const Evidence& evidence) const = 0;
};

} // namespace lamarck::knowledge
