#include "tools/anomalies/detection/causes.hpp"

#include <algorithm>
#include <utility>

namespace lamarck::tools::anomalies {
namespace {

template <typename Test>
TaskSet members_where(const Trace& trace, const Test& belongs)
{
    TaskSet members(trace.tasks.size());
    for (std::size_t task = 0; task < members.size(); ++task) {
        members[task] = belongs(task);
    }
    return members;
}

TaskSet members_within(const Trace& trace, Stretch stretch)
{
    return members_where(trace, [&](std::size_t task) {
        return trace.tasks[task].start >= stretch.from && trace.tasks[task].start <= stretch.to;
    });
}

Stretch hull_of(Stretch a, Stretch b)
{
    return {std::min(a.from, b.from), std::max(a.to, b.to)};
}

class CauseSearch {
public:
    CauseSearch(const Trace& trace, const Flags& flags, const Occupancy& occupancy, const DetectionOptions& options)
        : m_trace(trace), m_flags(flags), m_options(options)
    {
        for (std::size_t task = 0; task < trace.tasks.size(); ++task) {
            m_busy_resources += task == 0 || trace.tasks[task].resource != trace.tasks[task - 1].resource ? 1 : 0;
        }
        if (trace.has_times) {
            order_by_start();
        }
        for (std::size_t length = 0; !occupancy.gaps.empty() && length < m_options.gap_lengths.size(); ++length) {
            m_after_gap.push_back(members_after(occupancy, m_options.gap_lengths.at(length)));
        }
    }

    std::vector<Cause> run()
    {
        std::vector<TaskSet> known_causes;
        for (const Symptom symptom : {Symptom::anomalies, Symptom::slowness}) {
            Population population(m_trace, m_flags, symptom, m_options);
            for (const TaskSet& members : known_causes) {
                population.stratify_by(members);
            }
            m_symptom = symptom;
            for (int round = 0; round < m_options.max_rounds; ++round) {
                m_best.reset();
                try_resources(population);
                try_gaps(population);
                try_stretches(population);
                if (!m_best) {
                    break;
                }
                m_best->shift = population.test(m_best->members).excess.shift();
                population.stratify_by(known_causes.emplace_back(m_best->members));
                keep(std::move(*m_best));
            }
        }
        fold_stretches();
        std::erase_if(m_causes, [&](const Cause& cause) { return is_negligible(cause); });
        return std::move(m_causes);
    }

private:
    void order_by_start()
    {
        std::vector<std::pair<double, std::uint32_t>> starts;
        starts.reserve(m_trace.tasks.size());
        for (const Task& task : m_trace.tasks) {
            starts.emplace_back(task.start, static_cast<std::uint32_t>(starts.size()));
        }
        std::sort(starts.begin(), starts.end());
        m_by_start.resize(starts.size());
        std::transform(starts.begin(), starts.end(), m_by_start.begin(), [](const auto& one) { return one.second; });
    }

    TaskSet members_after(const Occupancy& occupancy, double length) const
    {
        // The tasks come resource by resource.
        std::vector<std::uint32_t> last_resources(m_trace.types.size(), UINT32_MAX);
        return members_where(m_trace, [&](std::size_t task) {
            const Task& one = m_trace.tasks[task];
            if (std::isinf(length)) {
                return std::exchange(last_resources[one.type], one.resource) != one.resource;
            }
            return m_flags.tasks[task].is_compared &&
                   occupancy.gaps[task] > length * m_flags.usual_duration(m_trace, task);
        });
    }

    /// The corrected logarithm of the p-value, if the effect is both significant and large.
    std::optional<double> significance(const Population::Result& result, double candidates) const
    {
        const bool by_anomalies = m_symptom == Symptom::anomalies;
        const bool is_large = by_anomalies ? result.part.marked >= m_options.min_anomalies &&
                                                 result.excess.rate_ratio() >= m_options.min_rate_ratio
                                           : result.excess.shift() >= std::log(m_options.min_slowdown);
        const double log_p = is_large ? result.excess.log_p_value() + std::log(candidates) : 0;
        return log_p < std::log(by_anomalies ? m_options.anomalies_alpha : m_options.slowness_alpha)
                   ? std::optional(log_p)
                   : std::nullopt;
    }

    void offer(Cause cause)
    {
        if (!m_best || cause.log_p < m_best->log_p) {
            m_best = std::move(cause);
        }
    }

    /// Takes all significant resources of a kind at once, or a slow node of 64 cores would need 64 rounds.
    void try_resources(const Population& population)
    {
        const double candidates = m_busy_resources;
        std::vector<std::pair<double, std::uint32_t>> found;
        for (std::size_t first = 0, end = 0; first < m_trace.tasks.size(); first = end) {
            const std::uint32_t resource = m_trace.tasks[first].resource;
            while (end < m_trace.tasks.size() && m_trace.tasks[end].resource == resource) {
                ++end;
            }
            if (const auto log_p = significance(population.test(first, end), candidates)) {
                found.emplace_back(*log_p, resource);
            }
        }
        if (found.empty()) {
            return;
        }
        const auto strongest = *std::min_element(found.begin(), found.end());
        Cause cause{Cause::Kind::resource, m_symptom};
        std::vector<bool> is_named(m_trace.resources.size());
        for (const auto& [log_p, resource] : found) {
            if (m_trace.resources[resource].kind == m_trace.resources[strongest.second].kind) {
                cause.resources.push_back(resource);
                is_named[resource] = true;
            }
        }
        cause.members =
            members_where(m_trace, [&](std::size_t task) { return is_named[m_trace.tasks[task].resource]; });
        cause.log_p = strongest.first;
        cause.candidates = candidates;
        offer(std::move(cause));
    }

    void try_gaps(const Population& population)
    {
        for (std::size_t length = 0; length < m_after_gap.size(); ++length) {
            const auto candidates = static_cast<double>(m_after_gap.size());
            if (const auto log_p = significance(population.test(m_after_gap[length]), candidates)) {
                offer({Cause::Kind::warm_up,
                       m_symptom,
                       {},
                       {},
                       m_options.gap_lengths.at(length),
                       m_after_gap[length],
                       *log_p,
                       candidates});
            }
        }
    }

    void try_stretches(const Population& population)
    {
        // Any two tasks might have been its ends.
        const double candidates = std::max(1.0, population.whole().count * population.whole().count / 2);
        for (std::size_t odds = 0; !m_by_start.empty() && odds < m_options.stretch_odds.size(); ++odds) {
            const auto [first, last] = population.densest_run(m_by_start, m_options.stretch_odds.at(odds));
            const Stretch stretch{m_trace.tasks[m_by_start[first]].start, m_trace.tasks[m_by_start[last]].start};
            TaskSet members = members_within(m_trace, stretch);
            const Population::Result result = population.test(members);
            const auto log_p = significance(result, candidates);
            if (log_p && result.part.marked >= m_options.min_share_in_stretch * population.whole().marked) {
                offer({Cause::Kind::stretch, m_symptom, {}, stretch, 0, std::move(members), *log_p, candidates});
            }
        }
    }

    bool continues(const Cause& known, const Cause& cause) const
    {
        if (known.kind != cause.kind || known.kind == Cause::Kind::warm_up) {
            return known.kind == cause.kind;
        }
        if (known.stretch && cause.stretch) {
            const Stretch hull = hull_of(*known.stretch, *cause.stretch);
            const double lengths = known.stretch->to - known.stretch->from + cause.stretch->to - cause.stretch->from;
            return hull.to - hull.from <= m_options.max_merged_length * lengths;
        }
        return m_trace.resources[known.resources.front()].kind == m_trace.resources[cause.resources.front()].kind;
    }

    /// Adds a cause, or merges it into a known one: a later round often finds the rest of an earlier cause.
    void keep(Cause cause)
    {
        const auto known =
            std::find_if(m_causes.begin(), m_causes.end(), [&](const Cause& one) { return continues(one, cause); });
        if (known == m_causes.end()) {
            m_causes.push_back(std::move(cause));
        } else if (known->stretch && cause.stretch) {
            known->stretch = hull_of(*known->stretch, *cause.stretch);
            known->members = members_within(m_trace, *known->stretch);
        } else if (known->kind == Cause::Kind::resource) {
            known->resources.insert(known->resources.end(), cause.resources.begin(), cause.resources.end());
            std::sort(known->resources.begin(), known->resources.end());
            known->members =
                members_where(m_trace, [&](std::size_t task) { return known->members[task] || cause.members[task]; });
        }
    }

    /// Only a warm-up can be negligible, since tiny tasks are always slower after a pause. A slow resource holds up the
    /// others however small its share is.
    bool is_negligible(const Cause& cause) const
    {
        double lost = 0;
        for (std::size_t task = 0; task < m_trace.tasks.size(); ++task) {
            if (cause.members[task] && is_testable(m_flags, task)) {
                lost += m_trace.tasks[task].duration - m_flags.usual_duration(m_trace, task);
            }
        }
        return cause.kind == Cause::Kind::warm_up && lost < m_options.min_warm_up_loss * m_flags.time;
    }

    /// Whether the cause is still significant without the tasks in `excluded`.
    bool holds_apart_from(const Cause& cause, const TaskSet& excluded) const
    {
        const Population rest = Population(m_trace, m_flags, cause.symptom, m_options).without(excluded);
        return rest.test(cause.members).excess.log_p_value() < std::log(m_options.slowness_alpha);
    }

    /// A stretch that is not significant without another cause's tasks only tells when that cause was active, so it
    /// becomes that cause's stretch.
    void fold_stretches()
    {
        std::vector<bool> is_folded(m_causes.size());
        for (Cause& cause : m_causes) {
            std::optional<Stretch> hull;
            for (std::size_t index = 0; cause.kind != Cause::Kind::stretch && index < m_causes.size(); ++index) {
                const Cause& other = m_causes[index];
                if (other.kind == Cause::Kind::stretch && other.stretch && !holds_apart_from(other, cause.members)) {
                    hull = hull_of(hull.value_or(*other.stretch), *other.stretch);
                    is_folded[index] = true;
                }
            }
            const TaskSet within = hull ? members_within(m_trace, *hull) : TaskSet();
            if (hull && !holds_apart_from(cause, within)) {
                cause.stretch = hull;
                cause.members =
                    members_where(m_trace, [&](std::size_t task) { return cause.members[task] && within[task]; });
            }
        }
        std::erase_if(m_causes, [&](const Cause& cause) -> bool { return is_folded[&cause - m_causes.data()]; });
    }

    const Trace& m_trace;
    const Flags& m_flags;
    const DetectionOptions& m_options;
    double m_busy_resources = 0; ///< How many ran any task.
    std::vector<std::uint32_t> m_by_start;
    std::vector<TaskSet> m_after_gap; ///< For each of the gap lengths.
    Symptom m_symptom = Symptom::anomalies;
    std::optional<Cause> m_best; ///< The best candidate of this round.
    std::vector<Cause> m_causes;
};

} // namespace

std::vector<Cause> find_causes(const Trace& trace, const Flags& flags, const Occupancy& occupancy,
                               const DetectionOptions& options)
{
    return CauseSearch(trace, flags, occupancy, options).run();
}

} // namespace lamarck::tools::anomalies
