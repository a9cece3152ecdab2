#include "evaluator/process/resource_monitor.hpp"

#include "evaluator/process/tree.hpp"
#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cmath>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>

namespace lamarck::evaluator {
namespace {

/// Each reading interrupts a core of the package.
constexpr double k_energy_interval = 0.1;

/// A counter with the common range of 65 kJ lasts this long at a kilowatt.
constexpr double k_longest_safe_gap = 60;

double seconds_of(const timeval& time)
{
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

double whole_microseconds(double seconds)
{
    return std::round(seconds * 1e6) / 1e6;
}

/// Orphans are in it too, since a subreaper reaps them.
Consumption times_of_reaped_children()
{
    rusage usage{};
    ::getrusage(RUSAGE_CHILDREN, &usage);
    return {seconds_of(usage.ru_utime), seconds_of(usage.ru_stime)};
}

} // namespace

double machine_seconds()
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void EnergyCounter::update()
{
    std::array<char, 32> text{};
    const support::Descriptor file(::open(m_zone.file.c_str(), O_RDONLY | O_CLOEXEC));
    const auto size = file ? support::read_some(file.get(), text) : std::nullopt;
    if (!size) {
        const int error = errno;
        m_fault = fmt::format("cannot read {}: {}{}", m_zone.file, support::error_text(error),
                              error == EACCES ? "; have an administrator make it readable for you with chmod" : "");
        return;
    }
    const std::string_view content = support::trim({text.data(), *size});
    const auto count = support::parse_integer(content);
    const double now = machine_seconds();
    if (!count || *count < 0 || *count > m_zone.range) {
        m_fault = fmt::format("{} holds {} and not a count from 0 to {}; choose another \"domain\"", m_zone.file,
                              support::in_quotes(content), m_zone.range);
        return;
    }
    if (m_last && now - m_last_time > k_longest_safe_gap) {
        m_fault = fmt::format("{} went unread for so long that it may have wrapped around unseen", m_zone.file);
    } else if (m_last) {
        m_microjoules += *count - *m_last + (*count < *m_last ? m_zone.range : 0);
    }
    m_last = count;
    m_last_time = now;
}

ResourceMonitor::ResourceMonitor(const MeterSettings& meter_settings)
    : m_watches_memory(meter_settings.peak_memory), m_before(times_of_reaped_children()),
      m_energy_counters(meter_settings.zones.begin(), meter_settings.zones.end())
{
    for (const EventCode& event : meter_settings.events) {
        m_counters.emplace_back(event, Counter::Target::children);
    }
}

void ResourceMonitor::start()
{
    update_energy();
}

void ResourceMonitor::poll()
{
    if (m_watches_memory) {
        m_peak = raise_joint_peak(m_peak);
    }
    if (machine_seconds() >= m_next_update) {
        update_energy();
    }
}

void ResourceMonitor::stop()
{
    update_energy();
}

void ResourceMonitor::note_peak(std::uint64_t bytes)
{
    m_peak = std::max(m_peak, bytes);
}

Consumption ResourceMonitor::consumption() const
{
    const Consumption after = times_of_reaped_children();
    Consumption used{whole_microseconds(after.user_seconds - m_before.user_seconds),
                     whole_microseconds(after.system_seconds - m_before.system_seconds), m_watches_memory ? m_peak : 0};
    for (const Counter& counter : m_counters) {
        used.counts.push_back(counter.read());
    }
    for (const EnergyCounter& energy : m_energy_counters) {
        used.joules.push_back(energy.joules());
    }
    return used;
}

void ResourceMonitor::update_energy()
{
    for (EnergyCounter& energy : m_energy_counters) {
        energy.update();
    }
    m_next_update = machine_seconds() + k_energy_interval;
}

} // namespace lamarck::evaluator
