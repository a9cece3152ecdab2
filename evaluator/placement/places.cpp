#include "evaluator/placement/places.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::evaluator {
using problems::Policy;
using support::count_of;
namespace {

constexpr std::size_t k_shortest_interval = 4;

/// The first item of each list, then the second of each, and so on.
template <typename Item>
std::vector<Item> interleave(const std::vector<std::vector<Item>>& lists)
{
    std::vector<Item> result;
    for (std::size_t round = 0, before = 1; result.size() != before; ++round) {
        before = result.size();
        for (const std::vector<Item>& list : lists) {
            if (round < list.size()) {
                result.push_back(list[round]);
            }
        }
    }
    return result;
}

/// The cores with that many threads, in an order in which the first few share as little as can be.
std::vector<Core> spread(const Topology& topology, std::size_t threads)
{
    if (topology.core.size() >= threads) {
        return {topology.core};
    }
    std::vector<std::vector<Core>> lists;
    lists.reserve(topology.parts.size());
    for (const Topology& part : topology.parts) {
        lists.push_back(spread(part, threads));
    }
    return interleave(lists);
}

std::vector<Core> choose_cores(const Topology& topology, const ThreadLayout& layout)
{
    const std::size_t threads = layout.threads_per_core.value_or(1);
    std::vector<Core> close = topology.cores();
    std::erase_if(close, [&](const Core& core) { return core.size() < threads; });
    const std::size_t count = layout.cores.value_or(std::max<std::size_t>(close.size(), 1));
    if (count > close.size()) {
        throw support::InputError(fmt::format("the placement asks for {} with {} each, but only {} such can be used "
                                              "here; remove these values, or exclude them by a constraint",
                                              count_of(count, "core"), count_of(threads, "thread"), close.size()));
    }
    std::vector<Core> chosen = layout.policy == Policy::compact ? close : spread(topology, threads);
    std::stable_partition(chosen.begin(), chosen.end(), [&](const Core& core) {
        return std::count(topology.fast_cores.begin(), topology.fast_cores.end(), core) > 0;
    });
    chosen.resize(count);
    if (layout.policy == Policy::scatter) {
        return chosen;
    }
    std::erase_if(close, [&](const Core& core) { return std::count(chosen.begin(), chosen.end(), core) == 0; });
    return close;
}

/// How many CPUs from `first` on rise in equal steps.
std::size_t interval_length(const std::vector<unsigned>& cpus, std::size_t first)
{
    std::size_t end = first + 1;
    while (end < cpus.size() && cpus[end] > cpus[end - 1] &&
           cpus[end] - cpus[end - 1] == cpus[first + 1] - cpus[first]) {
        ++end;
    }
    return end - first;
}

} // namespace

std::vector<unsigned> place_threads(const Topology& topology, const ThreadLayout& layout)
{
    std::vector<Core> cores = choose_cores(topology, layout);
    std::vector<unsigned> in_turn;
    for (Core& core : cores) {
        core.resize(layout.threads_per_core.value_or(core.size()));
        in_turn.insert(in_turn.end(), core.begin(), core.end());
    }
    return layout.policy == Policy::scatter ? interleave(cores) : in_turn;
}

std::string format_places(const std::vector<unsigned>& cpus)
{
    std::vector<std::string> places;
    for (std::size_t at = 0; at < cpus.size();) {
        const std::size_t length = interval_length(cpus, at);
        const bool is_interval = length >= k_shortest_interval;
        places.push_back(is_interval ? fmt::format("{{{}}}:{}:{}", cpus[at], length, cpus[at + 1] - cpus[at])
                                     : fmt::format("{{{}}}", cpus[at]));
        at += is_interval ? length : 1;
    }
    return support::join(places, ",");
}

} // namespace lamarck::evaluator
