#include "analysis/relevance/relevance.hpp"

#include "analysis/relevance/scoring.hpp"

#include <algorithm>
#include <set>

namespace lamarck::analysis {

const Score* Relevance::find(std::string_view name) const
{
    const auto found = std::find_if(scores.begin(), scores.end(), [&](const Score& one) { return one.name == name; });
    return found == scores.end() ? nullptr : &*found;
}

Relevance published_relevance(const Evidence& evidence, int classes)
{
    return score_assignments(evidence, classes, {});
}

problems::Assignment top_classes(const Relevance& relevance, int count)
{
    problems::Assignment fixed;
    std::set<int> taken;
    for (const Score& score : relevance.scores) {
        if (!score.is_supported || !score.is_in_best) {
            continue;
        }
        if (!score.is_constant) {
            taken.insert(relevance.class_of(score));
        }
        if (score.is_constant || std::ssize(taken) <= count) {
            fixed.set(score.name, score.value);
        }
    }
    return fixed;
}

} // namespace lamarck::analysis
