#pragma once

#include "evaluator/process/command.hpp"
#include "evaluator/process/counters.hpp"

#include <optional>

namespace lamarck::evaluator {

/// Seconds on a clock that never jumps and is the same for all processes of the machine.
double machine_seconds();

/// Adds up what an energy counter gains. It must be updated more often than the counter wraps around.
class EnergyCounter {
public:
    explicit EnergyCounter(EnergyZone zone) : m_zone(std::move(zone)) {}

    void update();

    /// Since the first update. One failed update makes it a fault for good.
    Reading joules() const { return {static_cast<double>(m_microjoules) / 1e6, m_fault}; }

private:
    EnergyZone m_zone;
    std::optional<std::int64_t> m_last;
    double m_last_time = 0;
    std::int64_t m_microjoules = 0;
    std::string m_fault;
};

/// Measures one command from its supervisor, which must have no other children.
class ResourceMonitor {
public:
    explicit ResourceMonitor(const MeterSettings& meter_settings);

    /// Right before the command starts, a few times a second while it runs, and right after it has ended.
    void start();
    void poll();
    void stop();

    /// The ru_maxrss of a process that was reaped.
    void note_peak(std::uint64_t bytes);

    /// Once all processes are reaped.
    Consumption consumption() const;

private:
    void update_energy();

    bool m_watches_memory;
    std::uint64_t m_peak = 0;
    Consumption m_before;
    std::vector<Counter> m_counters;
    std::vector<EnergyCounter> m_energy_counters;
    double m_next_update = 0;
};

} // namespace lamarck::evaluator
