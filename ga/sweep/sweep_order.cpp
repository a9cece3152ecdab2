#include "ga/sweep/sweep_order.hpp"

#include "ga/sweep/shared_sample.hpp"
#include "problems/space/listing.hpp"
#include "problems/space/size.hpp"
#include "support/error.hpp"
#include "support/numbers.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

namespace lamarck::ga {
using problems::Configuration;
namespace {

std::vector<Configuration> configurations_of(const problems::Problem& problem, const SweepPlan& sweep)
{
    const problems::Space& space = problem.space;
    if (!sweep.listed.empty()) {
        std::vector<Configuration> configurations;
        configurations.reserve(sweep.listed.size());
        for (const problems::Assignment& values : sweep.listed) {
            configurations.push_back(space.match(values).configuration.value());
        }
        return configurations;
    }
    auto all = list_space(space, sweep.sample.value_or(k_longest_sweep));
    if (all && !all->empty()) {
        return std::move(*all);
    }
    if (!all && !sweep.sample) {
        throw support::InputError(
            fmt::format("{}: the number of configurations is {}, and a sweep can list {}; measure some of them with "
                        "--sample N, or give the parameters fewer values",
                        problem.definition.file.string(), problems::measure_size(space).describe(),
                        support::with_separators(k_longest_sweep)));
    }
    // In an empty space, the attempt names the constraints at fault.
    return shared_sample(space, sweep.sample.value_or(1), sweep.seed);
}

/// For each tier, a hash of its genes and those of the tiers before it. The last hash is of all genes.
std::vector<std::uint64_t> hashes_by_tier(const Configuration& configuration,
                                          const std::vector<std::vector<problems::Slot>>& tiers, std::uint64_t hash)
{
    std::vector<std::uint64_t> hashes;
    for (const auto& tier : tiers) {
        for (const problems::Slot slot : tier) {
            hash = hash_pair(hash, static_cast<std::uint64_t>(configuration.genes[slot]));
        }
        hashes.push_back(hash);
    }
    hashes.push_back(hash_pair(hash, configuration.digest().low));
    return hashes;
}

/// The positions of `configurations` in the order of measuring. What shares the baseline's builds comes right after it.
std::vector<std::size_t> sweep_order(const std::vector<Configuration>& configurations, const problems::Problem& problem,
                                     const SweepPlan& sweep)
{
    std::vector<std::vector<problems::Slot>> tiers;
    for (const auto& names : sweep.tiers) {
        auto& slots = tiers.emplace_back();
        for (const std::string& name : names) {
            slots.push_back(problem.space.find_parameter(name).value());
        }
    }
    const auto origin = hashes_by_tier(problem.baseline.value_or(configurations.front()), tiers, sweep.seed);
    std::vector<std::vector<std::uint64_t>> keys;
    for (const Configuration& configuration : configurations) {
        auto& key = keys.emplace_back(hashes_by_tier(configuration, tiers, sweep.seed));
        std::transform(key.begin(), key.end(), origin.begin(), key.begin(), std::minus<>());
    }
    std::vector<std::size_t> order(configurations.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return keys[a] < keys[b]; });
    return order;
}

} // namespace

std::optional<std::vector<Configuration>> list_space(const problems::Space& space, std::size_t most)
{
    std::vector<problems::Listing> listings;
    std::uint64_t size = 1;
    for (const problems::Group& group : space.groups()) {
        auto listing = problems::Listing::of(space, group);
        if (!listing || size * listing->size() > most) {
            return std::nullopt;
        }
        size *= listing->size();
        listings.push_back(std::move(*listing));
    }
    std::vector all(size, Configuration{std::vector<problems::Gene>(space.parameters().size())});
    for (std::uint64_t index = 0; index < size; ++index) {
        std::uint64_t rest = index;
        for (const problems::Listing& listing : listings) {
            listing.apply(rest % listing.size(), all[index]);
            rest /= listing.size();
        }
    }
    return all;
}

SweepOrder::SweepOrder(const problems::Problem& problem, const SweepPlan& sweep)
{
    std::vector<Configuration> configurations = configurations_of(problem, sweep);
    if (problem.baseline &&
        std::find(configurations.begin(), configurations.end(), *problem.baseline) == configurations.end()) {
        configurations.push_back(*problem.baseline);
    }
    for (const std::size_t position : sweep_order(configurations, problem, sweep)) {
        m_configurations.push_back(std::move(configurations[position]));
    }
}

std::optional<Configuration> SweepOrder::next(const History& history)
{
    while (m_position < m_configurations.size() && history.knows(m_configurations[m_position])) {
        ++m_position;
    }
    return m_position < m_configurations.size() ? std::optional(m_configurations[m_position]) : std::nullopt;
}

std::size_t SweepOrder::left(const History& history) const
{
    return std::count_if(m_configurations.begin(), m_configurations.end(),
                         [&](const auto& configuration) { return !history.knows(configuration); });
}

} // namespace lamarck::ga
