#pragma once

#include "ga/strategy/classic_options.hpp"
#include "ga/strategy/guided_options.hpp"
#include "ga/strategy/sweep_plan.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace lamarck::ga {

enum class StrategyKind : std::uint8_t { guided, classic, random };
enum class Topology : std::uint8_t { none, ring, complete };

/// In the order of their enumerations.
const std::vector<std::string>& strategy_names();
const std::vector<std::string>& topology_names();

/// How to search. The sizes are those of the published study.
struct Settings {
    StrategyKind strategy = StrategyKind::guided;
    std::uint64_t seed = 1;
    std::size_t populations = 1;
    std::size_t population_size = 16;
    std::size_t generations = 50; ///< After this many, a classic population starts afresh.
    Topology topology = Topology::none;
    std::size_t migration_interval = 3; ///< Generations between two migrations.
    std::optional<SweepPlan> sweep;     ///< If there is one, it alone decides what is asked.

    // These are not stored with a search, so a resumed search has the defaults.
    GuidedOptions guided{};
    ClassicOptions classic{};

    /// Also sets the strategy to `random`, which costs nothing, since a sweep never asks it.
    void use_sweep(SweepPlan given)
    {
        strategy = StrategyKind::random;
        sweep = std::move(given);
    }
};

} // namespace lamarck::ga
