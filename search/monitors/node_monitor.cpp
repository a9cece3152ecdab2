#include "search/monitors/node_monitor.hpp"

#include "models/summary.hpp"
#include "results/nodes.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::search {
using results::Purpose;

std::string describe(const analysis::NodeSpeed& speed)
{
    const auto percent = [](double ratio) { return 100 * (ratio - 1); };
    return fmt::format(
        "Node {} is consistently slower: the same configuration takes {:.0f} % longer there than on the "
        "others ({:.0f} to {:.0f} %, {} runs). Its trials are ranked as if it were not, and it gets no more. "
        "Leave it out of the next job with Slurm's --exclude.",
        speed.node, percent(speed.slowdown.estimate), percent(speed.slowdown.low), percent(speed.slowdown.high),
        speed.runs);
}

NodeMonitor::NodeMonitor(results::Writer& writer, const results::Search& search, const problems::Problem& problem,
                         Listener& listener)
    : m_writer(writer), m_reader(writer.reader()), m_search(search), m_problem(problem), m_listener(listener),
      m_times(analysis::stored_node_times(m_reader, search.revision))
{
}

std::optional<NodeMonitor::Probe> NodeMonitor::take_due()
{
    std::string node = std::exchange(m_free_node, "");
    if (!m_reference || node.empty() || !m_probed.insert(node).second) {
        return std::nullopt;
    }
    ++m_running;
    return Probe{*m_reference, std::move(node)};
}

std::string NodeMonitor::reliable_node(std::span<const evaluator::Node> nodes) const
{
    const std::vector<analysis::NodeSpeed> speeds = analysis::compare_nodes(m_times);
    for (const evaluator::Node& node : nodes) {
        if (std::none_of(speeds.begin(), speeds.end(),
                         [&](const analysis::NodeSpeed& speed) { return speed.is_slow && speed.node == node.name; })) {
            return node.name;
        }
    }
    return "";
}

void NodeMonitor::count(const StoredResult& stored)
{
    if (const std::string& nodes = stored.outcome.node; !nodes.empty()) {
        m_free_node = nodes.substr(0, nodes.find(','));
    }
    if (stored.job.purpose == Purpose::drift) {
        if (auto time = analysis::node_time_of(stored.outcome)) {
            m_times.push_back(std::move(*time));
        }
        if (--m_running == 0) {
            check_speeds();
        }
    } else if (stored.job.purpose == Purpose::first) {
        const std::size_t gap =
            std::max(m_options.trials_per_round * m_search.plan.jobs, m_trials_at_round / m_options.trials_per_round);
        if (++m_trials - m_trials_at_round >= gap) {
            m_trials_at_round = m_trials;
            m_probed.clear();
        }
        if (!m_reference && stored.cost) {
            find_reference();
        }
    }
}

bool NodeMonitor::correct_trials()
{
    if (!std::exchange(m_needs_correction, false)) {
        return false;
    }
    // The objective need not be the time, so the reference's own costs give the factor.
    std::map<std::string, std::vector<double>> references;
    for (const results::Evaluation& one : m_reader.evaluations(m_reference.value().trial)) {
        const auto costs =
            m_problem.goal.costs(one.outcome.samples, m_problem.goal_options(m_reference->configuration));
        std::vector<double>& all = references[m_slow.contains(one.outcome.node) ? one.outcome.node : ""];
        all.insert(all.end(), costs.begin(), costs.end());
    }
    std::map<results::TrialKey, std::vector<double>> costs;
    m_reader.each_evaluation(m_search.revision, [&](results::Evaluation&& one) {
        const auto asked = one.outcome.is_ok() ? m_problem.space.match(one.asked).configuration : std::nullopt;
        const std::vector<double>& there = references[m_slow.contains(one.outcome.node) ? one.outcome.node : ""];
        const double factor =
            there.empty() || references[""].empty() ? 1 : models::median(references[""]) / models::median(there);
        for (const double cost : asked ? m_problem.goal.costs(one.outcome.samples, m_problem.goal_options(*asked))
                                       : std::vector<double>()) {
            costs[one.trial].push_back(std::isfinite(factor) && factor > 0 ? cost * factor : cost);
        }
        return true;
    });
    results::Transaction transaction = m_writer.begin();
    for (const auto& [trial, corrected] : costs) {
        m_writer.set_corrected(trial, models::median(corrected));
    }
    transaction.commit();
    return true;
}

void NodeMonitor::find_reference()
{
    const auto adopt = [this](results::TrialKey trial, const problems::Assignment& asked) {
        if (auto configuration = m_problem.space.match(asked).configuration) {
            m_reference = KnownTrial{trial, std::move(*configuration)};
        }
    };
    const auto baseline = m_problem.baseline
                              ? m_reader.find_trial(m_search.revision, m_problem.space.searched(*m_problem.baseline))
                              : std::nullopt;
    if (const auto earlier = results::node_reference_trial(m_reader, m_search.revision)) {
        adopt(*earlier, m_reader.trial(*earlier).asked);
    } else if (baseline && baseline->cost) {
        adopt(baseline->key, baseline->asked);
    } else if (baseline || !m_problem.baseline || m_trials > m_options.trials_per_round * m_search.plan.jobs) {
        if (const auto best = m_reader.cheapest(m_search.revision, [](const results::Trial&) { return true; })) {
            adopt(best->key, best->asked);
        }
    }
}

void NodeMonitor::check_speeds()
{
    bool has_suspect = false;
    for (const analysis::NodeSpeed& speed : analysis::compare_nodes(m_times)) {
        if (speed.is_slow && m_slow.insert(speed.node).second) {
            m_needs_correction = true;
            m_listener.on_note(describe(speed));
        }
        has_suspect =
            has_suspect || (speed.is_suspect && m_probed.contains(speed.node.substr(0, speed.node.find(','))));
    }
    if (has_suspect && m_extra_rounds < m_options.most_extra_rounds) {
        ++m_extra_rounds;
        m_probed.clear();
    }
}

} // namespace lamarck::search
