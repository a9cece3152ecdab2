#pragma once

#include "knowledge/heritage/suggestion.hpp"
#include "knowledge/published/advice.hpp"
#include "service/subject.hpp"
#include "service/tune.hpp"

#include <variant>

namespace lamarck::service {

struct Recommendation {
    problems::Configuration configuration;

    /// What the model has to say about it. Each kind has a `json(space)` that gives an object.
    std::variant<knowledge::Suggestion, knowledge::published::Advice> grounds;
};

/// A model of `recommend`. Both functions throw TooLittleKnown where the evidence does not support an answer.
class Recommender {
public:
    virtual ~Recommender() = default;

    /// The search that measures the probes: `plan`, whose budget is their number, as the model wants it.
    /// Nothing if none is left to measure.
    virtual std::optional<results::Plan> plan_probes(const Subject& subject, const knowledge::Evidence& evidence,
                                                     results::Plan plan) const = 0;

    virtual Recommendation recommend(const knowledge::Evidence& evidence) const = 0;
};

/// Its budget is the number of probes to measure first.
using RecommendRequest = SearchRequest;

/// Measures the probes and stores them as ordinary trials. Nothing if none was asked for, or none is left.
/// Before anything is measured, throws TooLittleKnown if no recommendation could follow.
std::optional<Conclusion> probe(const Subject& subject, const RecommendRequest& request, const Recommender& recommender,
                                Audience audience);

/// From what is stored. It writes nothing.
Recommendation recommend(const Subject& subject, const RecommendRequest& request, const Recommender& recommender);

} // namespace lamarck::service
