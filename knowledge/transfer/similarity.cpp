#include "knowledge/transfer/similarity.hpp"

#include "knowledge/transfer/family_model.hpp"
#include "models/factors/decomposition.hpp"
#include "models/summary.hpp"
#include "problems/space/sampler.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lamarck::knowledge {
namespace {

std::vector<double> centred_performance(std::span<const double> losses)
{
    std::vector<double> shares(losses.size());
    std::transform(losses.begin(), losses.end(), shares.begin(), [](double loss) { return std::exp(-loss); });
    const double mean = models::mean(shares);
    for (double& share : shares) {
        share -= mean;
    }
    return shares;
}

double dot_product(const std::vector<double>& first, const std::vector<double>& second)
{
    return std::inner_product(first.begin(), first.end(), second.begin(), 0.0);
}

/// Classical scaling: the two leading factors of the doubly centred similarity.
void lay_out(FamilyMap& map)
{
    std::vector<double> means;
    means.reserve(map.similarity.size());
    for (const std::vector<double>& row : map.similarity) {
        means.push_back(models::mean(row));
    }
    const double grand_mean = models::mean(means);
    std::vector<std::vector<double>> centred = map.similarity;
    for (std::size_t row = 0; row < centred.size(); ++row) {
        for (std::size_t column = 0; column < centred.size(); ++column) {
            centred[row][column] = (centred[row][column] - means[row] - means[column] + grand_mean) / 2;
        }
    }
    const models::RowFactors factors = models::decompose_rows(centred);
    for (std::size_t row = 0; row < centred.size(); ++row) {
        map.places[row].x = factors.factors[row][0];
        map.places[row].y = factors.factors[row][1];
    }
}

} // namespace

double similarity_of(std::span<const double> first, std::span<const double> second)
{
    const std::vector<double> ours = centred_performance(first);
    const std::vector<double> theirs = centred_performance(second);
    const double spread = dot_product(ours, ours) + dot_product(theirs, theirs);
    constexpr double k_rounding = 1e-20;
    return spread > k_rounding ? 2 * dot_product(ours, theirs) / spread : 0;
}

FamilyMap map_of(std::span<const RelatedProblem> related, int random_draws)
{
    const auto widest =
        std::max_element(related.begin(), related.end(), [](const RelatedProblem& a, const RelatedProblem& b) {
            return a.selection.problem.space.parameters().size() < b.selection.problem.space.parameters().size();
        });
    const auto family = related.empty() ? nullptr : FamilyModel::of(widest->selection.problem, "", related);
    if (!family) {
        return {};
    }
    std::vector<problems::Configuration> sample = family->top_configurations();
    problems::Sampler sampler(widest->selection.problem.space);
    support::Random random(0);
    for (int draw = 0; draw < random_draws; ++draw) {
        sample.push_back(sampler.draw(random));
    }
    const FamilyModel::Losses losses = family->losses(sample);
    FamilyMap map;
    for (std::size_t row = 0; row < losses.size(); ++row) {
        map.places.push_back({family->sources().all()[row].label});
        std::vector<double>& similarity = map.similarity.emplace_back();
        for (std::size_t column = 0; column < losses.size(); ++column) {
            similarity.push_back(row == column ? 1 : similarity_of(losses[row], losses[column]));
        }
    }
    if (map.places.size() > 1) {
        lay_out(map);
    }
    return map;
}

} // namespace lamarck::knowledge
