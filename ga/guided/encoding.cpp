#include "ga/guided/encoding.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::ga::guided {
using problems::Configuration;
using problems::Domain;
using problems::Gene;
using problems::Value;
namespace {

/// Single precision tells this many whole numbers apart.
constexpr std::uint64_t k_distinct_floats = 1U << 24U;

/// Zero counts, since it usually turns tiling or blocking off.
bool is_power_of_two(Value value)
{
    return value.type() == Value::Type::integer && value.integer() >= 0 &&
           (value.integer() & (value.integer() - 1)) == 0;
}

/// True for whole numbers that look like sizes, some of which are powers of two and some not.
bool mixes_powers_of_two(const Domain& domain, std::int64_t smallest_size)
{
    std::uint64_t powers = domain.find(Value(0)) ? 1 : 0;
    std::int64_t largest = 0;
    for (unsigned exponent = 0; exponent < 62; ++exponent) {
        const Value power(std::int64_t{1} << exponent);
        if (const auto gene = domain.find(power); gene && is_power_of_two(domain.value(*gene))) {
            ++powers;
            largest = power.integer();
        }
    }
    return powers > 1 && powers < domain.size() && largest >= smallest_size;
}

/// In a list such as 0, 8, 16, 64 or 0, 1, 8, 64, the zero means "off" or "automatic", and need not act like a small
/// size.
bool has_special_zero(const Domain& domain, const EncodingOptions& options)
{
    const auto value_at = [&](std::uint64_t rank) { return domain.value(domain.at(rank)); };
    const Value second = value_at(1);
    const Value last = value_at(domain.size() - 1);
    return value_at(0) == Value(0) && second.type() == Value::Type::integer &&
           (second.integer() >= options.smallest_tile ||
            last.real() >= static_cast<double>(options.smallest_size) * second.real()) &&
           last != Value(second.real() * static_cast<double>(domain.size() - 1));
}

/// Where a rank lies in an ordered domain, from 0 to 1. A Pareto start says that the low ranks are the interesting
/// ones, so there they get most of the range.
double position_of(const Domain& domain, std::uint64_t rank, double pareto_shape)
{
    const auto stretched = [&](std::uint64_t steps) {
        const auto real = static_cast<double>(steps);
        return domain.start() == Domain::Start::pareto ? 1 - std::pow(1 + real, -pareto_shape) : real;
    };
    return stretched(rank) / stretched(domain.size() - 1);
}

} // namespace

Encoding::Encoding(const problems::Space& space, std::optional<Configuration> baseline, const EncodingOptions& options)
    : m_space(space), m_baseline(std::move(baseline)), m_options(options)
{
    for (problems::Slot slot = 0; slot < space.parameters().size(); ++slot) {
        add_features(slot);
    }
}

void Encoding::add_features(problems::Slot slot)
{
    const problems::Parameter& parameter = m_space.parameters()[slot];
    const Domain& domain = parameter.domain;
    m_choices += domain.size() > 1 ? 1 : 0;
    if (!domain.is_ordered() || domain.size() <= 2) {
        m_features.push_back({slot, Kind::label, m_options.choice_weight});
        return;
    }
    if (domain.size() <= m_options.most_labels) {
        m_features.push_back({slot, Kind::label, m_options.ordered_label_weight});
        m_features.push_back({slot, Kind::position, m_options.position_weight, has_special_zero(domain, m_options)});
        if (m_features.back().sets_zero_apart) {
            m_features.push_back({slot, Kind::zero, m_options.choice_weight});
        }
    } else {
        m_features.push_back({slot, Kind::position, m_options.fine_position_weight});
        m_features.push_back({slot, Kind::smooth_position, m_options.smooth_position_weight});
        if (parameter.when) {
            m_features.push_back({slot, Kind::activity, m_options.ordered_label_weight});
        }
    }
    if (mixes_powers_of_two(domain, m_options.smallest_size)) {
        m_features.push_back({slot, Kind::power_of_two, m_options.power_weight});
    }
}

/// An inactive parameter has a label of its own. Like a special zero it lies halfway, and so resembles neither end.
float Encoding::value_of(const Feature& feature, Gene gene) const
{
    if (gene == Gene::inactive) {
        return feature.kind == Kind::label || feature.kind == Kind::activity ? -1 : 0.5F;
    }
    const Domain& domain = m_space.parameters()[feature.slot].domain;
    switch (feature.kind) {
    case Kind::label:
        return static_cast<float>(domain.rank(gene) % k_distinct_floats);
    case Kind::position:
    case Kind::smooth_position: {
        const std::uint64_t rank = domain.rank(gene);
        return rank == 0 && feature.sets_zero_apart
                   ? 0.5F
                   : static_cast<float>(position_of(domain, rank, m_options.pareto_shape));
    }
    case Kind::zero:
        return domain.rank(gene) == 0 ? 1 : 0;
    case Kind::power_of_two:
        return is_power_of_two(domain.value(gene)) ? 1 : 0;
    case Kind::activity:
        break;
    }
    return 0;
}

std::vector<float> Encoding::point_of(const Configuration& configuration) const
{
    std::vector<float> point;
    point.reserve(m_features.size());
    for (const Feature& feature : m_features) {
        point.push_back(value_of(feature, configuration.genes[feature.slot]));
    }
    return point;
}

// The more parameters a space has, the smaller the share of them that matters. So in a wide space the weights start
// near zero, and are held there only loosely.
models::KernelPrior Encoding::prior(bool is_deterministic) const
{
    const float share = usual_share();
    const float scale = share < 1 ? share * share : share;
    models::Kernel kernel{.additive = m_options.additive,
                          .noise = is_deterministic ? m_options.roughness : m_options.noise};
    for (const Feature& feature : m_features) {
        kernel.metrics.push_back(feature.kind == Kind::smooth_position ? models::Metric::smooth
                                                                       : models::Metric::rough);
        kernel.weights.push_back(scale * feature.weight);
    }
    return {std::move(kernel),
            m_options.usual_concentration * std::pow(std::min(share, 1.0F), m_options.concentration_exponent)};
}

double Encoding::prior_mean(const Configuration& configuration) const
{
    double sum = 0;
    for (const Feature& feature : m_features) {
        const Gene gene = configuration.genes[feature.slot];
        const Domain& domain = m_space.parameters()[feature.slot].domain;
        if (gene == Gene::inactive) {
            continue;
        }
        if (feature.kind == Kind::power_of_two) {
            sum += is_power_of_two(domain.value(gene)) ? 0 : 1;
        } else if (feature.kind == Kind::position && domain.size() <= m_options.most_labels) {
            const std::uint64_t rank = domain.rank(gene);
            sum += rank == 0 || rank + 1 == domain.size() ? 0 : m_options.inner_prior_mean;
        }
    }
    return sum;
}

double Encoding::departure(const Configuration& configuration) const
{
    double count = 0;
    for (std::size_t slot = 0; m_baseline && slot < configuration.genes.size(); ++slot) {
        const Gene gene = configuration.genes[slot];
        const Gene usual = m_baseline->genes[slot];
        count += gene != usual && gene != Gene::inactive && usual != Gene::inactive ? 1 : 0;
    }
    return count * m_options.full_departure_choices /
           std::max(m_options.full_departure_choices, static_cast<double>(m_choices));
}

models::Kernel Encoding::scaled(models::Kernel kernel, std::span<const double> factors) const
{
    for (std::size_t feature = 0; feature < m_features.size(); ++feature) {
        kernel.weights[feature] *= static_cast<float>(factors[m_features[feature].slot]);
    }
    return kernel;
}

std::vector<double> Encoding::relevance(const models::Kernel& kernel) const
{
    std::vector<double> weights(m_space.parameters().size());
    for (std::size_t feature = 0; feature < m_features.size(); ++feature) {
        weights[m_features[feature].slot] += kernel.weights[feature];
    }
    return weights;
}

} // namespace lamarck::ga::guided
