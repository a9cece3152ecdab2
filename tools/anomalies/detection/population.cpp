#include "tools/anomalies/detection/population.hpp"

#include <algorithm>
#include <utility>

namespace lamarck::tools::anomalies {

bool is_testable(const Flags& flags, std::size_t task)
{
    return flags.tasks[task].is_compared && !flags.group_of(task).is_confounded();
}

Population::Population(const Trace& trace, const Flags& flags, Symptom symptom, const DetectionOptions& options)
    : m_items(trace.tasks.size())
{
    const double widest = options.max_duration_ratio;
    const Task* next_marked = nullptr;
    for (std::size_t task = m_items.size(); task-- > 0;) {
        const TaskFlag& one = flags.tasks[task];
        const problems::DurationSummary& summary = flags.group_of(task).summary;
        // Unlike the median, this also splits a group that has only two values.
        const double middle = (summary.q1 + summary.q3) / 2;
        const double ratio = middle > 0 ? std::clamp(one.value / middle, 1 / widest, widest) : 1;
        const bool is_marked = symptom == Symptom::anomalies ? one.is_anomalous : ratio > 1 + 1e-6;
        // A slow call makes all its callers slow, which would count one event many times.
        const bool encloses_marked = next_marked != nullptr && trace.has_times && !trace.is_database() &&
                                     trace.tasks[task].encloses(*next_marked);
        m_items[task] = {one.group, static_cast<float>(std::log(ratio)), is_testable(flags, task) && !encloses_marked,
                         is_marked};
        next_marked = is_marked ? &trace.tasks[task] : next_marked;
    }
    count_strata();
}

void Population::count_strata()
{
    m_strata.clear();
    m_whole = {};
    for (const Item& item : m_items) {
        m_strata.resize(std::max<std::size_t>(m_strata.size(), item.stratum + 1));
        if (item.is_in) {
            m_strata[item.stratum].add(item.is_marked, item.value);
            m_whole.add(item.is_marked);
        }
    }
    m_cells.assign(m_strata.size(), {});
}

void Population::stratify_by(const TaskSet& members)
{
    std::vector<std::uint32_t> new_strata(m_strata.size());
    auto count = static_cast<std::uint32_t>(m_strata.size());
    for (std::size_t task = 0; task < m_items.size(); ++task) {
        if (members[task]) {
            std::uint32_t& new_stratum = new_strata[m_items[task].stratum];
            new_stratum = new_stratum == 0 ? count++ : new_stratum;
            m_items[task].stratum = new_stratum;
        }
    }
    count_strata();
}

Population Population::without(const TaskSet& members) const
{
    Population rest = *this;
    for (std::size_t task = 0; task < m_items.size(); ++task) {
        rest.m_items[task].is_in = m_items[task].is_in && !members[task];
    }
    rest.count_strata();
    return rest;
}

Population::Result Population::test(std::size_t first, std::size_t end, const TaskSet* members) const
{
    Result result;
    std::vector<std::uint32_t> touched;
    for (std::size_t task = first; task < end; ++task) {
        if (const Item& item = m_items[task]; item.is_in && (members == nullptr || (*members)[task])) {
            if (m_cells[item.stratum].count == 0) {
                touched.push_back(item.stratum);
            }
            m_cells[item.stratum].add(item.is_marked, item.value);
            result.part.add(item.is_marked);
        }
    }
    for (const std::uint32_t stratum : touched) {
        result.excess.add(std::exchange(m_cells[stratum], {}), m_strata[stratum]);
    }
    return result;
}

std::pair<std::size_t, std::size_t> Population::densest_run(std::span<const std::uint32_t> order, double odds) const
{
    std::vector<double> costs;
    costs.reserve(m_strata.size());
    for (const models::Marks& stratum : m_strata) {
        costs.push_back(std::log1p((odds - 1) * stratum.marked / std::max(stratum.count, 1.0)));
    }
    // The run with the largest sum of log-likelihood ratios, by Kadane's algorithm.
    const double gain = std::log(odds);
    std::pair<std::size_t, std::size_t> best;
    double best_sum = 0;
    double sum = 0;
    std::size_t first = 0;
    for (std::size_t position = 0; position < order.size(); ++position) {
        const Item& item = m_items[order[position]];
        if (sum <= 1e-9) {
            sum = 0;
            first = position;
        }
        sum += item.is_in ? (item.is_marked ? gain : 0) - costs[item.stratum] : 0;
        if (sum > best_sum + 1e-9) {
            best_sum = sum;
            best = {first, position};
        }
    }
    return best;
}

} // namespace lamarck::tools::anomalies
