#pragma once

#include "knowledge/published/composition.hpp"
#include "service/recommend/recommend.hpp"

namespace lamarck::service {

/// Random probes, and the best configuration by the factorised ratings.
class PublishedRecommender : public Recommender {
public:
    explicit PublishedRecommender(knowledge::published::Method method) : m_method(std::move(method)) {}

    std::optional<results::Plan> plan_probes(const Subject& subject, const knowledge::Evidence& evidence,
                                             results::Plan plan) const override;
    Recommendation recommend(const knowledge::Evidence& evidence) const override;

    /// How the problems of the stored family relate.
    knowledge::published::Composition compose(const knowledge::Evidence& evidence) const;

private:
    knowledge::published::Method m_method;
};

} // namespace lamarck::service
