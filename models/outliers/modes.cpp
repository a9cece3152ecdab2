#include "models/outliers/modes.hpp"

#include "models/outliers/contingency.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lamarck::models {
namespace {

/// The last decimal place that the values use.
double resolution_of(std::span<const double> values)
{
    double step = 1;
    for (const double value : values) {
        while (step > 1e-9 && std::abs(value / step - std::round(value / step)) > 1e-4) {
            step /= 10;
        }
    }
    return step;
}

/// Equal values are spread over one tick of the clock, or each tick would be a peak.
std::vector<double> spread_logarithms(std::span<const double> sorted)
{
    const double tick = resolution_of(sorted);
    std::vector<double> logarithms;
    logarithms.reserve(sorted.size());
    for (auto run = sorted.begin(); run != sorted.end();) {
        const auto end = std::find_if(run, sorted.end(), [&](double value) { return value > *run + tick / 2; });
        const double low = std::max(0.0, *run - tick / 2);
        const double step = (std::max(*run + tick / 2, tick) - low) / static_cast<double>(end - run);
        for (auto at = run; at != end; ++at) {
            logarithms.push_back(std::log(low + (static_cast<double>(at - run) + 0.5) * step));
        }
        run = end;
    }
    std::sort(logarithms.begin(), logarithms.end());
    return logarithms;
}

/// Whether the count of a peak is significantly above that of a valley, where the valley is `widths` times as wide as
/// the peak.
bool is_clear_peak(double peak, double valley, double widths, double alpha, const ModeOptions& options)
{
    return peak > 0 && valley <= options.deepest_valley * peak * widths &&
           log_binomial_tail(peak + valley, 1 / (1 + widths), peak) < std::log(alpha);
}

std::size_t position_of(const std::vector<double>& logarithms, double value)
{
    return std::lower_bound(logarithms.begin(), logarithms.end(), value) - logarithms.begin();
}

/// The highest and lowest of many windows differ by chance alone. So a valley must also be far emptier than the middle
/// half of both modes.
bool are_separated(const std::vector<double>& logarithms, const Mode& low, const Mode& high, const ModeOptions& options)
{
    constexpr int k_parts = 6;
    const auto quartile = [&](const Mode& mode, std::size_t which) {
        return logarithms[mode.first + mode.count * which / 4];
    };
    const auto edge = [&](int part) { return std::lerp(quartile(low, 3), quartile(high, 1), part / double{k_parts}); };
    for (int first = 0; first < k_parts; ++first) {
        for (int end = first + 1; end <= k_parts; ++end) {
            const auto valley =
                static_cast<double>(position_of(logarithms, edge(end)) - position_of(logarithms, edge(first)));
            const auto is_clear = [&](const Mode& mode) {
                const double widths = (edge(end) - edge(first)) / std::max(quartile(mode, 3) - quartile(mode, 1), 1e-6);
                return widths > 1e-6 && is_clear_peak(std::floor(static_cast<double>(mode.count) / 2), valley, widths,
                                                      options.valley_alpha, options);
            };
            if (is_clear(low) && is_clear(high)) {
                return true;
            }
        }
    }
    return false;
}

/// The positions at which a sliding window of that width finds valleys, and the end.
std::vector<std::size_t> valleys_of(const std::vector<double>& logarithms, double width, const ModeOptions& options)
{
    const auto position = [&](double value) { return position_of(logarithms, value); };
    const double step = width / static_cast<double>(options.steps_per_window);
    const auto steps = static_cast<std::size_t>((logarithms.back() - logarithms.front()) / step) + 2;
    std::vector<std::size_t> cuts;
    double peak = 0;
    double valley = 0;
    std::pair<double, double> floor; // Where the valley is first and last that low.
    for (std::size_t index = 0; index < steps; ++index) {
        const double centre = logarithms.front() + static_cast<double>(index) * step;
        const auto height = static_cast<double>(position(centre + width / 2) - position(centre - width / 2));
        const bool is_new_peak = is_clear_peak(std::min(height, peak), valley, 1, options.candidate_alpha, options);
        if (is_new_peak) {
            cuts.push_back(position((floor.first + floor.second) / 2));
        }
        if (is_new_peak || height > peak) {
            peak = valley = height;
        }
        if (height <= valley) {
            floor = {height < valley ? centre : floor.first, centre};
            valley = height;
        }
    }
    cuts.push_back(logarithms.size());
    return cuts;
}

std::vector<Mode> modes_between(std::span<const double> sorted, const std::vector<double>& logarithms,
                                const std::vector<std::size_t>& cuts, const ModeOptions& options)
{
    const auto stretch = [&](std::size_t first, std::size_t end) {
        return Mode{first, end - first, (sorted[(first + end - 1) / 2] + sorted[(first + end) / 2]) / 2};
    };
    std::vector<Mode> modes;
    std::size_t first = 0;
    for (const std::size_t end : cuts) {
        if (end >= first + std::max(options.fewest_in_mode, sorted.size() / options.rarest_mode)) {
            const Mode mode = stretch(first, end);
            if (!modes.empty() && (mode.median <= options.least_mode_ratio * modes.back().median ||
                                   !are_separated(logarithms, modes.back(), mode, options))) {
                modes.back() = stretch(modes.back().first, end);
            } else {
                modes.push_back(mode);
            }
        }
        first = end;
    }
    return modes;
}

} // namespace

std::vector<Mode> find_modes(std::span<const double> sorted, const ModeOptions& options)
{
    std::vector<Mode> most;
    if (sorted.size() < 2 * options.fewest_in_mode) {
        return most;
    }
    const std::vector<double> logarithms = spread_logarithms(sorted);
    const double range = logarithms.back() - logarithms.front();
    // Narrow windows separate close peaks, and wide ones find flat peaks. The wider one wins a tie.
    for (double width = std::max(options.narrowest_window, range / 500); width < range; width *= 2) {
        if (std::vector<Mode> modes =
                modes_between(sorted, logarithms, valleys_of(logarithms, width, options), options);
            modes.size() >= most.size()) {
            most = std::move(modes);
        }
    }
    return most;
}

} // namespace lamarck::models
