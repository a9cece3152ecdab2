#include "ga/guided/variation.hpp"

#include "ga/strategy/operators.hpp"

#include <cmath>

namespace lamarck::ga::guided {
using problems::Configuration;
using problems::Domain;
using problems::Gene;
using problems::Value;
namespace {

/// The power of two next above or below a whole number, if the domain has it.
std::optional<Gene> nearby_power_of_two(const Domain& domain, Gene gene, bool upwards)
{
    const Value value = domain.value(gene);
    if (value.type() != Value::Type::integer || value.integer() < 2) {
        return std::nullopt;
    }
    const auto size = static_cast<std::uint64_t>(value.integer());
    return domain.find(Value(static_cast<std::int64_t>(upwards ? std::bit_ceil(size + 1) : std::bit_floor(size - 1))));
}

} // namespace

Variation::Variation(const problems::Space& space, std::vector<double> relevance, support::Random& random,
                     const BreedingOptions& options)
    : m_space(space), m_relevance(std::move(relevance)), m_random(random), m_options(options)
{
}

void Variation::mutate(Configuration& configuration)
{
    do {
        mutate_one(configuration);
    } while (m_random.chance(m_options.another_gene_chance));
}

void Variation::mutate_one(Configuration& configuration)
{
    for (int tries = 0; tries < m_options.tries_per_gene; ++tries) {
        const std::size_t slot = m_random.chance(m_options.relevant_gene_chance) ? m_random.weighted(m_relevance)
                                                                                 : m_random.below(m_relevance.size());
        const Domain& domain = m_space.parameters()[slot].domain;
        if (Gene& gene = configuration.genes[slot]; gene != Gene::inactive && domain.size() > 1) {
            gene = step(domain, gene);
            return;
        }
    }
}

void Variation::drift(Configuration& configuration)
{
    const double threshold = m_options.negligible_relevance * std::exp(m_random.normal());
    for (std::size_t slot = 0; slot < m_relevance.size(); ++slot) {
        if (m_random.chance(std::exp(-m_relevance[slot] / threshold))) {
            configuration.genes[slot] = m_space.parameters()[slot].domain.draw(m_random);
        }
    }
}

/// The published steps of one or two ranks get nowhere in a huge range, and never close in on a real optimum.
/// These have every order of magnitude, and the model picks the one that suits.
Gene Variation::step(const Domain& domain, Gene gene)
{
    if (!domain.is_ordered() || domain.size() <= m_options.largest_small_domain) {
        return mutate_gene(domain, gene, m_random, {.largest_small_domain = m_options.largest_small_domain});
    }
    if (m_random.chance(m_options.redraw_chance)) {
        return domain.draw(m_random);
    }
    const bool upwards = m_random.chance(0.5);
    if (m_random.chance(m_options.power_of_two_chance)) {
        if (const auto power = nearby_power_of_two(domain, gene, upwards)) {
            return *power;
        }
    }
    const double longest = domain.start() == Domain::Start::pareto ? static_cast<double>(domain.rank(gene)) + 4
                                                                   : static_cast<double>(domain.size()) / 3;
    const double ratio = std::min(longest, m_options.stride_ratio);
    const auto stride = static_cast<std::int64_t>(longest * std::pow(ratio, -m_random.unit()));
    return domain.moved(gene, upwards ? stride : -stride);
}

} // namespace lamarck::ga::guided
