#include "analysis/machine_speed.hpp"

#include "models/summary.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace lamarck::analysis {

MachineSpeed::MachineSpeed(const std::vector<Check>& checks, double noise, const MachineSpeedOptions& options)
    : m_options(options), m_noise(noise)
{
    double runs = 0;
    for (const Check& check : checks) {
        const double cost = models::median(check.costs);
        // An objective that changes its sign has no ratios.
        if (!(cost * models::median(checks.front().costs) > 0)) {
            m_points.clear();
            return;
        }
        m_points.push_back(
            {static_cast<double>(check.position), std::log(std::abs(cost)), static_cast<double>(check.costs.size())});
        runs += m_points.back().runs;
    }
    if (m_points.size() < 2) {
        return;
    }
    fit(0, m_points.size() - 1);
    const auto [least, most] = std::minmax_element(m_points.begin(), m_points.end(),
                                                   [](const Point& a, const Point& b) { return a.fitted < b.fitted; });
    // The error of the difference between the ends of a straight line through that many runs.
    const double error = noise * std::sqrt(6 / runs);
    m_has_changed = most->fitted - least->fitted > std::max(m_options.least_change, m_options.sigmas * error);
}

/// A straight line averages the noise of single checks away. Where none fits, the points are split at the worst one.
void MachineSpeed::fit(std::size_t first, std::size_t last)
{
    const std::span points(m_points.data() + first, last - first + 1);
    Point mean;
    for (const Point& point : points) {
        mean = {mean.position + point.runs * point.position, mean.level + point.runs * point.level,
                mean.runs + point.runs};
    }
    mean = {mean.position / mean.runs, mean.level / mean.runs};
    double covariance = 0;
    double variance = 0;
    for (const Point& point : points) {
        covariance += point.runs * (point.position - mean.position) * (point.level - mean.level);
        variance += point.runs * (point.position - mean.position) * (point.position - mean.position);
    }
    bool does_fit = true;
    std::size_t worst = first + 1;
    const auto distance = [&](std::size_t index) {
        const double share =
            (m_points[index].position - points.front().position) / (points.back().position - points.front().position);
        return std::abs(m_points[index].level - std::lerp(points.front().level, points.back().level, share));
    };
    for (std::size_t index = first; index <= last; ++index) {
        Point& point = m_points[index];
        point.fitted = mean.level + covariance / variance * (point.position - mean.position);
        does_fit = does_fit && std::abs(point.level - point.fitted) <=
                                   m_options.least_bend + m_options.sigmas * m_noise / std::sqrt(point.runs);
        worst = index > first && index < last && distance(index) > distance(worst) ? index : worst;
    }
    if (!does_fit && points.size() > 2) {
        fit(first, worst);
        const double from_before = m_points[worst].fitted;
        fit(worst, last);
        // The longer side knows more about the point that both share.
        m_points[worst].fitted = worst - first >= last - worst ? from_before : m_points[worst].fitted;
    }
}

std::size_t MachineSpeed::next_point(std::int64_t position) const
{
    return std::partition_point(m_points.begin() + 1, m_points.end() - 1,
                                [&](const Point& point) { return point.position <= static_cast<double>(position); }) -
           m_points.begin();
}

double MachineSpeed::correction_at(std::int64_t position) const
{
    if (!m_has_changed) {
        return 1;
    }
    const Point& after = m_points[next_point(position)];
    const Point& before = *(&after - 1);
    const double share =
        std::clamp((static_cast<double>(position) - before.position) / (after.position - before.position), 0.0, 1.0);
    return std::exp(m_points.front().fitted - std::lerp(before.fitted, after.fitted, share));
}

bool MachineSpeed::is_at_step_change(std::int64_t position) const
{
    if (!m_has_changed) {
        return false;
    }
    const Point& after = m_points[next_point(position)];
    const Point& before = *(&after - 1);
    const auto at = static_cast<double>(position);
    return at > before.position && at < after.position &&
           std::abs(after.fitted - before.fitted) > std::max(m_options.least_step, m_options.sigmas * m_noise);
}

bool MachineSpeed::differ(double before, double after, double noise, const MachineSpeedOptions& options)
{
    return before * after > 0 &&
           std::abs(std::log(after / before)) > std::max(options.least_change, options.sigmas * noise);
}

} // namespace lamarck::analysis
