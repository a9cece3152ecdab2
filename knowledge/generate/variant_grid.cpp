#include "knowledge/generate/variant_grid.hpp"

#include "problems/file/proxies.hpp"
#include "problems/file/variants.hpp"

#include <algorithm>

namespace lamarck::knowledge {
namespace {

/// Comparing all pairs of more would take longer than the rest of the command.
constexpr std::size_t k_most_compared_variants = 200;

std::vector<Aspects> variants_to_compare(std::vector<Aspects> known)
{
    if (auto all = combinations_of(grid_of(known), k_most_compared_variants)) {
        return std::move(*all);
    }
    known.resize(std::min(known.size(), k_most_compared_variants));
    for (Aspects& aspects : known) {
        aspects.erase("platform");
        aspects.erase(std::string(problems::k_proxy_aspect));
    }
    return known;
}

} // namespace

std::optional<std::vector<Aspects>> combinations_of(const VariantGrid& grid, std::size_t most)
{
    std::vector<Aspects> combinations(1);
    for (const auto& [name, values] : grid) {
        if (combinations.size() * values.size() > most) {
            return std::nullopt;
        }
        std::vector<Aspects> longer;
        for (const Aspects& combination : combinations) {
            for (const std::string& value : values) {
                longer.emplace_back(combination)[name] = value;
            }
        }
        combinations = std::move(longer);
    }
    return combinations;
}

std::optional<Aspects> most_informative_variant(const FamilyModel& model, std::span<const RelatedProblem> related,
                                                std::span<const Aspects> listed)
{
    std::vector<Aspects> known{model.position().aspects};
    known.insert(known.end(), listed.begin(), listed.end());
    for (const RelatedProblem& problem : related) {
        known.push_back(problem.aspects);
    }
    const auto dissimilarity = [&](const Aspects& a, const Aspects& b) {
        return model.variogram().dissimilarity(model.sources().metric().distances({"", a}, {"", b}));
    };
    std::vector<Aspects> untuned;
    std::vector<double> gaps;
    for (Aspects& variant : variants_to_compare(std::move(known))) {
        if (const auto platform = model.position().aspects.find("platform");
            platform != model.position().aspects.end()) {
            variant.insert(*platform);
        }
        double gap = std::numeric_limits<double>::infinity();
        for (const RelatedProblem& problem : related) {
            gap = std::min(gap, dissimilarity(variant, problem.aspects));
        }
        if (gap > 0) {
            untuned.push_back(std::move(variant));
            gaps.push_back(gap);
        }
    }
    std::optional<Aspects> best;
    double best_gain = 0;
    for (const Aspects& candidate : untuned) {
        double gain = 0;
        for (std::size_t other = 0; other < untuned.size(); ++other) {
            gain += std::max(gaps[other] - dissimilarity(candidate, untuned[other]), 0.0);
        }
        if (gain > best_gain) {
            best = candidate;
            best->erase("platform");
            best_gain = gain;
        }
    }
    return best;
}

problems::Definition nearest_definition(std::span<const RelatedProblem> related, const Aspects& aspects)
{
    const Position position{"", aspects};
    const AspectMetric metric(position, related);
    const auto distance_to = [&](const RelatedProblem& problem) {
        return std::pair(problems::problem_of_proxy(problem.selection.revision.name).has_value(),
                         metric.distance(position, Position::of(problem)));
    };
    return problems::with_aspects(std::ranges::min_element(related, {}, distance_to)->selection.problem.definition,
                                  aspects);
}

} // namespace lamarck::knowledge
