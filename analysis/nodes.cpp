#include "analysis/nodes.hpp"

#include "models/summary.hpp"
#include "results/nodes.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace lamarck::analysis {
namespace {

NodeSpeed compare_node(const std::string& node, std::span<const NodeTime> times, std::size_t node_count,
                       const NodeComparisonOptions& options)
{
    std::vector<double> own;
    std::vector<double> others;
    // The others' runs are those from the time of its own, so that a drift of the whole cluster falls on both.
    std::size_t end = times.size();
    while (times[end - 1].node != node) {
        --end;
    }
    for (std::size_t index = std::min(times.size(), end + node_count); index-- > 0;) {
        if (times[index].node != node && others.size() < options.other_runs) {
            others.push_back(std::log(times[index].seconds));
        } else if (times[index].node == node) {
            if (own.size() == options.own_runs) {
                break;
            }
            own.push_back(std::log(times[index].seconds));
        }
    }
    if (others.empty()) {
        return {node, own.size(), {1, 0, HUGE_VAL}};
    }
    // One side of the interval is the test, and Bonferroni's bound covers all nodes.
    const models::Interval shift =
        models::shift_between(others, own, 2 * options.alpha / static_cast<double>(node_count));
    const bool is_noticeable = std::exp(shift.estimate) > options.noticeable_slowdown;
    const bool is_slow = is_noticeable && shift.low > 0 && own.size() >= options.fewest_runs;
    const bool is_always_behind = *std::min_element(own.begin(), own.end()) > models::median(others);
    return {node,
            own.size(),
            {std::exp(shift.estimate), std::exp(shift.low), std::exp(shift.high)},
            is_slow,
            !is_slow && is_noticeable && is_always_behind};
}

} // namespace

std::vector<NodeSpeed> compare_nodes(std::span<const NodeTime> times, const NodeComparisonOptions& options)
{
    std::set<std::string> nodes;
    for (const NodeTime& time : times) {
        nodes.insert(time.node);
    }
    std::vector<NodeSpeed> speeds;
    for (const std::string& node : nodes.size() > 1 ? nodes : std::set<std::string>()) {
        speeds.push_back(compare_node(node, times, nodes.size(), options));
    }
    return speeds;
}

std::optional<NodeTime> node_time_of(const problems::Outcome& outcome)
{
    if (!outcome.is_ok() || outcome.node.empty() || outcome.samples.empty()) {
        return std::nullopt;
    }
    const auto time = outcome.samples.back().find("time");
    const double seconds = time == outcome.samples.back().end() ? outcome.run_seconds : time->second;
    return seconds > 0 ? std::optional(NodeTime{outcome.node, seconds}) : std::nullopt;
}

std::vector<NodeTime> stored_node_times(const results::Reader& reader, results::RevisionKey revision)
{
    std::vector<NodeTime> times;
    const auto reference = results::node_reference_trial(reader, revision);
    for (const results::Evaluation& one :
         reference ? reader.evaluations(*reference) : std::vector<results::Evaluation>()) {
        if (auto time = one.purpose == results::Purpose::drift ? node_time_of(one.outcome) : std::nullopt) {
            times.push_back(std::move(*time));
        }
    }
    return times;
}

} // namespace lamarck::analysis
