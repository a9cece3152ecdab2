#include "search/monitors/drift_monitor.hpp"

#include "models/summary.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::search {
using analysis::MachineSpeed;
using results::Purpose;

std::optional<analysis::Drift> baseline_drift(const results::Reader& reader, const problems::Problem& problem,
                                              results::TrialKey baseline)
{
    const problems::Assignment options = problem.goal_options(problem.baseline.value());
    std::map<std::string, std::vector<double>> by_node;
    for (const results::Evaluation& evaluation : reader.evaluations(baseline)) {
        // Only our own runs are known to be in the order of time.
        if (evaluation.outcome.is_ok() && evaluation.outcome.run_seconds > 0) {
            const std::vector<double> more = problem.goal.costs(evaluation.outcome.samples, options);
            std::vector<double>& costs = by_node[evaluation.outcome.node];
            costs.insert(costs.end(), more.begin(), more.end());
        }
    }
    // A difference between nodes is no drift.
    const auto busiest = std::max_element(
        by_node.begin(), by_node.end(), [](const auto& a, const auto& b) { return a.second.size() < b.second.size(); });
    return busiest == by_node.end() ? std::nullopt : analysis::find_drift(busiest->second);
}

std::string describe(const analysis::Drift& drift)
{
    return fmt::format(
        "The machine has drifted: the baseline measures {:.0f} % {} than at first. A confirmation interleaves "
        "its runs, so that favours no finalist.",
        100 * std::abs(drift.change), drift.change > 0 ? "worse" : "better");
}

DriftMonitor::DriftMonitor(results::Writer& writer, const results::Search& search, const problems::Problem& problem,
                           Listener& listener, bool corrects)
    : m_writer(writer), m_search(search), m_problem(problem), m_listener(listener), m_corrects(corrects)
{
    const results::Reader& reader = writer.reader();
    const auto stored = reader.find_trial(search.revision, problem.space.searched(problem.baseline.value()));
    m_baseline = stored && stored->cost ? std::optional(stored->key) : std::nullopt;
    // The machine may have changed since the stored trials ran.
    m_is_due = m_baseline && results::total_of(reader.tally(search.revision)) > m_options.fewest_unchecked;
}

std::optional<DriftMonitor::Run> DriftMonitor::take_due()
{
    const bool is_time = m_trials - m_trials_at_check >=
                         std::max(m_options.trials_between_checks, m_trials_at_check / m_options.trials_between_checks);
    if (!m_baseline || !m_corrects) {
        return std::nullopt;
    }
    if (!m_again.empty()) {
        Run run{std::move(m_again.front()), Purpose::remeasurement};
        m_again.pop_front();
        ++m_running;
        m_is_due = true;
        return run;
    }
    if (m_running > 0 || !(is_time || m_is_due || m_needs_repeat)) {
        return std::nullopt;
    }
    m_trials_at_check = m_trials;
    m_is_due = false;
    ++m_running;
    return Run{{*m_baseline, *m_problem.baseline}, Purpose::drift};
}

void DriftMonitor::finish()
{
    m_running = 0;
    m_is_due = m_is_due || m_unchecked.size() >= m_options.fewest_unchecked;
}

bool DriftMonitor::take_step()
{
    return m_running == 0 && !m_is_due && !m_needs_repeat && m_again.empty() && std::exchange(m_has_stepped, false);
}

void DriftMonitor::count(const StoredResult& stored, double noise)
{
    const Purpose purpose = stored.job.purpose;
    const bool is_baseline = stored.job.configuration == m_problem.baseline;
    if (purpose == Purpose::first) {
        ++m_trials;
        m_baseline = stored.cost && is_baseline ? stored.trial : m_baseline;
    }
    const bool is_timed =
        stored.cost || (stored.outcome.status == problems::Status::timeout && !stored.outcome.samples.empty());
    if ((purpose == Purpose::first || purpose == Purpose::remeasurement) && is_timed && !is_baseline &&
        !stored.outcome.is_duplicate) {
        m_unchecked.push_back({stored.trial, stored.job.configuration});
    }
    m_running -= m_running > 0 && (purpose == Purpose::drift || purpose == Purpose::remeasurement) ? 1 : 0;
    if (purpose != Purpose::drift || stored.trial != m_baseline) {
        return;
    }
    m_needs_repeat = false;
    if (!stored.cost) {
        m_listener.on_note("Warning: the baseline worked before and has failed now: " + stored.outcome.message);
        return;
    }
    if (m_corrects) {
        judge_check(noise);
    }
    report();
}

std::vector<MachineSpeed::Check> DriftMonitor::stored_checks() const
{
    const problems::Assignment options = m_problem.goal_options(*m_problem.baseline);
    std::vector<MachineSpeed::Check> checks;
    std::int64_t last = 0;
    for (const results::Evaluation& evaluation : m_writer.reader().evaluations(*m_baseline)) {
        const std::vector<double> costs = m_problem.goal.costs(evaluation.outcome.samples, options);
        if (!evaluation.outcome.is_ok() || evaluation.outcome.run_seconds == 0 ||
            evaluation.purpose == Purpose::confirmation || costs.empty()) {
            continue;
        }
        // The jobs that were in flight may come between the runs of one check.
        if (checks.empty() || checks.back().costs.size() >= m_options.runs_in_doubt ||
            evaluation.position - last > static_cast<std::int64_t>(m_search.plan.jobs)) {
            checks.push_back({evaluation.position});
        }
        checks.back().costs.insert(checks.back().costs.end(), costs.begin(), costs.end());
        last = evaluation.position;
    }
    return checks;
}

void DriftMonitor::judge_check(double noise)
{
    const std::vector<MachineSpeed::Check> checks = stored_checks();
    if (checks.size() < 2) {
        return;
    }
    const MachineSpeed::Check& latest = checks.back();
    const MachineSpeed::Check& before = checks[checks.size() - 2];
    m_needs_repeat = latest.costs.size() < m_options.runs_in_doubt && ++m_runs_of_check < m_options.runs_in_doubt &&
                     MachineSpeed::differ(models::median(before.costs), latest.costs.front(), noise);
    if (m_needs_repeat) {
        return;
    }
    m_runs_of_check = 0;
    const MachineSpeed speed(checks, noise);
    m_correction = speed.correction_at(latest.position);
    if (speed.has_changed() || m_has_corrected) {
        correct_trials(speed);
        m_has_corrected = speed.has_changed();
    }
    if (speed.is_at_step_change(latest.position - 1)) {
        const bool is_slower = models::median(latest.costs) > models::median(before.costs);
        for (KnownTrial& trial : m_unchecked) {
            if ((is_slower || m_writer.reader().trial(trial.trial).cost) &&
                m_measured_again++ < m_options.remeasurements + m_trials / 4) {
                m_again.push_back(std::move(trial));
            }
        }
        m_has_stepped = true;
    }
    m_unchecked.clear();
}

void DriftMonitor::correct_trials(const MachineSpeed& speed)
{
    // For each trial the corrected costs that are in doubt, and those that are not.
    std::map<results::TrialKey, std::array<std::vector<double>, 2>> costs;
    const results::Reader& reader = m_writer.reader();
    reader.each_evaluation(m_search.revision, [&](results::Evaluation&& evaluation) {
        const bool counts = evaluation.outcome.is_ok() && evaluation.outcome.run_seconds > 0 &&
                            evaluation.purpose != Purpose::confirmation;
        if (const auto asked = counts ? m_problem.space.match(evaluation.asked).configuration : std::nullopt) {
            for (const double cost : m_problem.goal.costs(evaluation.outcome.samples, m_problem.goal_options(*asked))) {
                costs[evaluation.trial][speed.is_at_step_change(evaluation.position) ? 0 : 1].push_back(
                    cost * speed.correction_at(evaluation.position));
            }
        }
        return true;
    });
    std::vector<std::pair<results::TrialKey, std::optional<double>>> corrected;
    reader.each_trial(m_search.revision, [&](const results::Trial& trial) {
        if (const auto found = costs.find(trial.same_as.value_or(trial.key)); found != costs.end()) {
            const auto& [doubtful, sure] = found->second;
            corrected.emplace_back(trial.key, speed.has_changed()
                                                  ? std::optional(models::median(sure.empty() ? doubtful : sure))
                                                  : std::nullopt);
        }
    });
    results::Transaction transaction = m_writer.begin();
    for (const auto& [trial, cost] : corrected) {
        m_writer.set_corrected(trial, cost);
    }
    transaction.commit();
}

void DriftMonitor::report()
{
    const auto drift = baseline_drift(m_writer.reader(), m_problem, *m_baseline);
    const bool is_drifted = drift && drift->is_significant;
    if (!std::exchange(m_is_drifted, is_drifted) && is_drifted) {
        m_listener.on_note(describe(*drift));
    }
}

} // namespace lamarck::search
