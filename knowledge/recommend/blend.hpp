#pragma once

#include "knowledge/recommend/recommend.hpp"

namespace lamarck::knowledge {

/// The default model. Its probes are the first proposals of a guided search with a warm start.
class BlendRecommender : public Recommender {
public:
    /// The recommendation also predicts the configurations `asked` about.
    explicit BlendRecommender(std::vector<problems::Configuration> asked) : m_asked(std::move(asked)) {}

    std::optional<results::Plan> plan_probes(const evaluator::ResolvedProblem& resolved, const Evidence& evidence,
                                             results::Plan plan) const override;
    Recommendation recommend(const Evidence& evidence) const override;

private:
    std::vector<problems::Configuration> m_asked;
};

} // namespace lamarck::knowledge
