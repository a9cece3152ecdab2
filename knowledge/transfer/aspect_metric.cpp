#include "knowledge/transfer/aspect_metric.hpp"

#include "problems/file/proxies.hpp"
#include "support/numbers.hpp"

#include <cmath>
#include <numeric>
#include <set>

namespace lamarck::knowledge {
namespace {

/// Problems are expected to differ mostly by what their aspects say.
constexpr double k_distance_of_names = 0.25;

/// The mean distance between two different ones, in linear time.
double mean_gap(const std::set<double>& sorted)
{
    const auto count = static_cast<double>(sorted.size());
    double sum = 0;
    double rank = 0;
    for (const double coordinate : sorted) {
        sum += coordinate * (2 * rank++ + 1 - count);
    }
    return sum > 0 ? 2 * sum / (count * (count - 1)) : 1;
}

} // namespace

Position Position::of(const RelatedProblem& problem)
{
    Position position{problem.selection.revision.name, problem.aspects};
    position.aspects.emplace(problems::k_proxy_aspect, "0");
    return position;
}

Position Position::of(const problems::Problem& problem, const std::string& platform)
{
    Position position{problem.name, problem.aspects};
    if (!platform.empty() && platform != problems::k_unknown_platform) {
        position.aspects["platform"] = platform;
    } else {
        position.aspects.erase("platform");
    }
    position.aspects.emplace(problems::k_proxy_aspect, "0");
    return position;
}

// The inverse hyperbolic sine is a logarithm that passes through zero.
std::optional<double> AspectMetric::Axis::coordinate(const std::string& value) const
{
    const auto number = support::parse_real(value);
    if (!number || !std::isfinite(*number) || (is_positive && *number <= 0)) {
        return std::nullopt;
    }
    return (is_positive ? std::log(*number) : std::asinh(*number)) / unit;
}

AspectMetric::AspectMetric(const Position& position, std::span<const RelatedProblem> related)
{
    std::vector<Position> family{position};
    for (const RelatedProblem& problem : related) {
        family.push_back(Position::of(problem));
    }
    std::map<std::string, std::set<std::string>> values;
    for (const Position& one : family) {
        for (const auto& [aspect, value] : one.aspects) {
            values[aspect].insert(value);
            m_axes[aspect].is_positive &= support::parse_real(value).value_or(1) > 0;
        }
    }
    for (auto& [aspect, axis] : m_axes) {
        std::set<double> coordinates;
        for (const std::string& value : values[aspect]) {
            if (const auto coordinate = axis.coordinate(value)) {
                coordinates.insert(*coordinate);
            }
        }
        axis.unit = mean_gap(coordinates);
    }
}

std::vector<std::string> AspectMetric::aspects() const
{
    std::vector<std::string> names;
    names.reserve(m_axes.size());
    for (const auto& [aspect, axis] : m_axes) {
        names.push_back(aspect);
    }
    return names;
}

std::vector<double> AspectMetric::distances(const Position& a, const Position& b) const
{
    std::vector<double> distances;
    distances.reserve(dimensions());
    for (const auto& [aspect, axis] : m_axes) {
        const auto ours = a.aspects.find(aspect);
        const auto theirs = b.aspects.find(aspect);
        if (ours == a.aspects.end() || theirs == b.aspects.end()) {
            // Imported results often name no platform, which is no reason to think that it is another.
            distances.push_back(aspect == "platform" || (ours == a.aspects.end()) == (theirs == b.aspects.end()) ? 0
                                                                                                                 : 1);
        } else if (ours->second == theirs->second) {
            distances.push_back(0);
        } else {
            const auto from = axis.coordinate(ours->second);
            const auto to = axis.coordinate(theirs->second);
            distances.push_back(from && to ? std::abs(*from - *to) : 1);
        }
    }
    distances.push_back(a.name == b.name ? 0 : k_distance_of_names);
    return distances;
}

double AspectMetric::distance(const Position& a, const Position& b) const
{
    const std::vector<double> each = distances(a, b);
    return std::accumulate(each.begin(), each.end(), 0.0);
}

} // namespace lamarck::knowledge
