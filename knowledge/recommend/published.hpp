#pragma once

#include "knowledge/published/composition.hpp"
#include "knowledge/recommend/recommend.hpp"

namespace lamarck::knowledge {

/// Random probes, and the best configuration by the factorised ratings.
class PublishedRecommender : public Recommender {
public:
    explicit PublishedRecommender(published::Method method) : m_method(std::move(method)) {}

    std::optional<results::Plan> plan_probes(const evaluator::ResolvedProblem& resolved, const Evidence& evidence,
                                             results::Plan plan) const override;
    Recommendation recommend(const Evidence& evidence) const override;

    /// How the problems of the stored family relate.
    published::Composition compose(const Evidence& evidence) const;

private:
    published::Method m_method;
};

} // namespace lamarck::knowledge
