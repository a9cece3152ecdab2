#include "tools/predict/input/measurements.hpp"

#include "support/error.hpp"
#include "support/formats/csv.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::tools::predict {

void Measurements::add(const std::string& platform, const Case& which, const Run& run)
{
    Repetitions& all = m_platforms[platform][which];
    if (run.time && std::isnormal(*run.time) && *run.time > 0) {
        all.times.push_back(*run.time);
    }
    if (run.power && std::isnormal(*run.power) && *run.power > 0) {
        all.powers.push_back(*run.power);
    }
    for (const auto& [name, value] : run.counters) {
        auto known = m_positions.find(name);
        if (known == m_positions.end()) {
            const auto [entry, is_new] = m_positions.emplace(support::column_key(name), m_counters.size());
            if (is_new) {
                m_counters.push_back(entry->first);
            }
            known = m_positions.emplace(name, entry->second).first;
        }
        if (m_counters.size() > k_most_counters) {
            throw support::InputError(fmt::format(
                "the measurements have more than the limit of {} counters; leave some out", k_most_counters));
        }
        if (std::isfinite(value)) {
            all.counters.resize(std::max(all.counters.size(), known->second + 1));
            all.counters[known->second].push_back(value);
        }
    }
}

std::optional<std::size_t> Measurements::find_counter(std::string_view name) const
{
    const auto found = m_positions.find(name);
    return found == m_positions.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> Measurements::platforms() const
{
    std::vector<std::string> names;
    names.reserve(m_platforms.size());
    for (const auto& entry : m_platforms) {
        names.push_back(entry.first);
    }
    return names;
}

std::optional<std::string> Measurements::find_platform(const std::string& name) const
{
    if (m_platforms.contains(name)) {
        return name;
    }
    std::vector<std::string> containing;
    for (const std::string& platform : platforms()) {
        if (support::to_lower(platform) == support::to_lower(name)) {
            return platform;
        }
        if (support::contains(support::to_lower(platform), support::to_lower(name))) {
            containing.push_back(platform);
        }
    }
    return containing.size() == 1 ? std::optional(containing.front()) : std::nullopt;
}

} // namespace lamarck::tools::predict
