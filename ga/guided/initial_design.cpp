#include "ga/guided/initial_design.hpp"

#include <cmath>
#include <numeric>

namespace lamarck::ga::guided {
using problems::Configuration;
namespace {

/// A soft minimum of the number of genes in which `candidate` differs from the others.
double soft_distance(const Configuration& candidate, std::span<const Configuration* const> others)
{
    const double softness = static_cast<double>(candidate.genes.size()) / 4;
    double crowding = 0;
    for (const Configuration* other : others) {
        const int differences = std::inner_product(candidate.genes.begin(), candidate.genes.end(), other->genes.begin(),
                                                   0, std::plus<>(), std::not_equal_to<>());
        crowding += std::exp(-differences / softness);
    }
    return others.empty() ? 0 : -softness * std::log(crowding);
}

} // namespace

std::optional<Configuration> draw_initial(const Context& context, const Surrogate& surrogate,
                                          const std::vector<Pending>& pending, support::Random& random)
{
    const AcquisitionOptions& options = context.settings.guided.acquisition;
    std::vector<const Configuration*> others;
    for (const Trial& trial : surrogate.trials()) {
        others.push_back(&trial.asked);
    }
    for (const Pending& one : pending) {
        others.push_back(&one.configuration);
    }
    const auto newest = std::span(others).last(std::min(others.size(), options.most_compared));
    std::optional<Configuration> best;
    double best_value = 0;
    for (int draw = 0; draw < options.initial_draws; ++draw) {
        Configuration candidate = context.sampler.draw(random);
        const double acquisition_value = soft_distance(candidate, newest) - surrogate.encoding().prior_mean(candidate);
        if ((!best || acquisition_value > best_value) && !context.history.knows(candidate)) {
            best = std::move(candidate);
            best_value = acquisition_value;
        }
    }
    return best;
}

} // namespace lamarck::ga::guided
