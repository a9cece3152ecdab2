#include "evaluator/meters/rapl.hpp"

#include "evaluator/meters/sysfs.hpp"
#include "evaluator/process/resource_monitor.hpp"
#include "support/clock.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <thread>

#include <fmt/core.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
using support::in_quotes;
using support::InputError;
namespace {

/// The counters move about once a millisecond, so a shorter run could be off by more than a tenth.
constexpr double k_shortest_run = 0.01;
constexpr double k_seconds_to_rise = 2;

/// Folders by the zone's path of names, like `package-0/dram`.
using Zones = std::map<std::string, fs::path>;

/// The class folder lists all zones side by side: `intel-rapl:0:1` lies within `intel-rapl:0`, also on AMD.
/// Those of `intel-rapl-mmio` are a second view of the same packages.
Zones list_zones(const fs::path& powercap)
{
    Zones zones;
    for (const fs::path& folder : support::glob(support::glob_escape(powercap.native()) + "/intel-rapl:*")) {
        const std::string entry = folder.filename();
        std::string name = read_attribute(folder / "name").value_or(entry);
        if (const std::size_t colon = entry.rfind(':'); colon != entry.find(':')) {
            name.insert(0, read_attribute(powercap / entry.substr(0, colon) / "name").value_or("") + "/");
        }
        zones.emplace(name, folder);
    }
    return zones;
}

bool is_named(std::string_view zone, const std::string& word)
{
    const std::string_view own_name = zone.substr(zone.rfind('/') + 1);
    return zone == word || own_name == word || own_name.starts_with(word + "-");
}

Zones choose(const Zones& all, const std::string& word)
{
    Zones chosen;
    std::vector<std::string> names;
    for (const auto& zone : all) {
        names.push_back(zone.first);
        if (is_named(zone.first, word)) {
            chosen.insert(zone);
        }
    }
    if (chosen.empty()) {
        throw InputError(fmt::format("this machine has no RAPL domain {}; set \"domain\" to one of: {}",
                                     in_quotes(word), support::join(names, ", ")));
    }
    return chosen;
}

/// Memory is listed below its package, but is not part of the package's count.
bool covers(const std::string& outer, const std::string& inner)
{
    return outer.starts_with("psys") ? !inner.starts_with("psys")
                                     : inner.starts_with(outer + "/") && !inner.ends_with("/dram");
}

void refuse_overlap(const Zones& zones)
{
    for (const auto& outer : zones) {
        for (const auto& inner : zones) {
            if (covers(outer.first, inner.first)) {
                throw InputError(fmt::format("{} is part of {} and would count twice; leave one out of \"domain\"",
                                             in_quotes(inner.first), in_quotes(outer.first)));
            }
        }
    }
}

/// AMD's and Hygon's processors have a counter for each core, and the zone shows that of the first.
void refuse_single_core(const Zones& zones)
{
    const std::string processor = read_attribute(sysfs_root() / "devices/system/cpu/modalias").value_or("");
    for (const auto& [name, folder] : zones) {
        if (name.ends_with("/core") &&
            (support::contains(processor, ",ven0002") || support::contains(processor, ",ven0009"))) {
            throw InputError(
                fmt::format("on this processor {} counts only one core; set \"domain\" to package", in_quotes(name)));
        }
    }
}

EnergyZone describe(const fs::path& folder)
{
    const fs::path file = folder / "max_energy_range_uj";
    const auto range = support::parse_integer(read_attribute(file).value_or(""));
    if (!range || *range <= 0) {
        throw InputError(
            fmt::format("{} does not say where the counter wraps around; choose another \"domain\"", file.string()));
    }
    return {folder / "energy_uj", *range};
}

} // namespace

std::vector<EnergyZone> find_zones(const std::string& domain)
{
    const fs::path powercap = sysfs_root() / "class/powercap";
    const Zones all = list_zones(powercap);
    if (all.empty()) {
        throw InputError(fmt::format("this machine has no RAPL zones in {}; load the kernel module intel_rapl_msr, or "
                                     "use a power meter's command",
                                     powercap.string()));
    }
    Zones chosen;
    const std::vector<std::string> words = support::split_words(support::replace_all(domain, "+", " "));
    for (const std::string& word : words.empty() ? std::vector{domain} : words) {
        chosen.merge(choose(all, word));
    }
    refuse_overlap(chosen);
    refuse_single_core(chosen);
    std::vector<EnergyZone> zones;
    for (const auto& [name, folder] : chosen) {
        zones.push_back(describe(folder));
    }
    return zones;
}

void require_counting(const std::vector<EnergyZone>& zones)
{
    std::vector<EnergyCounter> energy_counters(zones.begin(), zones.end());
    for (const support::Stopwatch clock; clock.seconds() < k_seconds_to_rise;) {
        double joules = 0;
        for (EnergyCounter& energy : energy_counters) {
            energy.update();
            if (!energy.joules().fault.empty()) {
                throw InputError(energy.joules().fault);
            }
            joules += energy.joules().value;
        }
        if (joules > 0) {
            return;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    throw InputError(zones.front().file + " stands still; choose another \"domain\", or use a power meter's command");
}

Reading total_joules(const std::vector<Reading>& zones, double seconds)
{
    double joules = 0;
    for (const Reading& zone : zones) {
        if (!zone.fault.empty()) {
            return zone;
        }
        joules += zone.value;
    }
    if (joules == 0 || seconds < k_shortest_run) {
        return {0, fmt::format("the run of {:.3g} s was too short for RAPL to measure; give it more work", seconds)};
    }
    return {joules};
}

} // namespace lamarck::evaluator
