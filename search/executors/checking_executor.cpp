#include "search/executors/checking_executor.hpp"

#include "evaluator/metrics/printed_values.hpp"
#include "evaluator/outputs/comparison.hpp"
#include "support/error.hpp"
#include "support/secrets.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lamarck::search {
using evaluator::OutputReference;
using results::Purpose;
namespace {

// A run of the baseline with pauses takes seconds, so after the first few they are rationed.
constexpr int k_first_probes = 3;
constexpr int k_results_per_probe = 10; ///< For further ones.
constexpr JobId k_own_job_id = JobId{1} << 62U;
constexpr std::size_t k_most_sources_named = 6;

std::string describe_reference(const std::string& reference)
{
    std::vector<std::string> sources = evaluator::describe_compared(OutputReference::from_text(reference).value());
    if (sources.size() > k_most_sources_named) {
        sources[k_most_sources_named - 1] = fmt::format("{} more files", sources.size() - k_most_sources_named + 1);
        sources.resize(k_most_sources_named);
    }
    return sources.empty() ? "Warning: " + why_unchecked(reference).value() + "."
                           : fmt::format("Compared with the baseline's: {}.", support::join(sources, "; "));
}

} // namespace

CheckingExecutor::CheckingExecutor(Executor& inner, const problems::Problem& problem,
                                   const problems::Procedure& procedure)
    : m_inner(inner), m_problem(problem), m_rule(procedure.protocol.output)
{
}

void CheckingExecutor::recall(const results::Reader& reader, results::RevisionKey revision)
{
    m_units = reader.printed_units(revision);
    auto text = m_rule ? reader.baseline_output(revision) : std::nullopt;
    const auto stored = text ? OutputReference::from_text(*text) : std::nullopt;
    if (stored && stored->baseline == support::without_secrets(m_problem.space.searched(*m_problem.baseline).str())) {
        m_reference = std::make_shared<const std::string>(std::move(*text));
    }
}

Executor::Reference CheckingExecutor::reference() const
{
    if (!m_rule || m_reference || (m_has_baseline_failed && m_rule->is_default)) {
        return Reference::settled;
    }
    return m_has_baseline_failed ? Reference::failed : Reference::missing;
}

void CheckingExecutor::submit(const Job& job)
{
    Open& open = m_open[job.id] = {job};
    if (reference() == Reference::missing && job.configuration != m_problem.baseline && job.run_plan.most_runs > 0) {
        run_baseline(job.id);
    } else {
        start(open);
    }
}

void CheckingExecutor::start(Open& open)
{
    open.job.run_plan.reference = open.reference = m_reference;
    open.job.run_plan.units = m_units;
    m_inner.submit(open.job);
}

void CheckingExecutor::run_baseline(JobId job_id)
{
    const Open& open = m_open.at(job_id);
    // What differs may be the node's name, which only a run on that node can show.
    const std::string& nodes = open.held ? open.held->outcome.node : open.job.node;
    Job job{k_own_job_id,
            *m_problem.baseline,
            Purpose::drift,
            {.reference = m_reference},
            nodes.substr(0, nodes.find(','))};
    job.run_plan.build_scope = open.job.run_plan.build_scope;
    job.run_plan.is_paused = m_reference != nullptr;
    const auto is_real = [](const problems::OutputDifference& one) { return one.relative.has_value(); };
    if (open.held &&
        std::any_of(open.held->outcome.differences.begin(), open.held->outcome.differences.end(), is_real)) {
        job.run_plan.fewest_runs = job.run_plan.most_runs = 2;
    }
    m_baseline_job_id = job_id;
    m_inner.submit(job);
}

std::optional<JobResult> CheckingExecutor::wait(double seconds)
{
    for (; m_ready.empty(); seconds = 0) {
        auto result = m_inner.wait(seconds);
        if (!result) {
            return std::nullopt;
        }
        take(std::move(*result));
    }
    JobResult result = std::move(m_ready.front());
    m_ready.pop_front();
    return result;
}

void CheckingExecutor::take(JobResult result)
{
    learn(result.outcome);
    if (result.id == k_own_job_id) {
        m_inner.release({{k_own_job_id, {}, Purpose::drift}});
        return finish_baseline_run(result.outcome);
    }
    ++m_result_count;
    Open& open = m_open.at(result.id);
    if (open.job.configuration == m_problem.baseline && !m_reference && !result.outcome.is_ok()) {
        m_has_baseline_failed = true;
    }
    open.held = std::move(result);
    settle(open);
}

void CheckingExecutor::finish_baseline_run(const problems::Outcome& outcome)
{
    const JobId job_id = *std::exchange(m_baseline_job_id, std::nullopt);
    m_has_baseline_failed = !m_reference;
    if (m_has_baseline_failed && !m_rule->is_default) {
        throw support::Failure(fmt::format("the baseline fails ({}), so there is no output to compare with; `lamarck "
                                           "check --try` shows why",
                                           outcome.message));
    }
    if (Open& open = m_open.at(job_id); !open.held) {
        start(open);
    }
    std::vector<JobId> waiting;
    for (const auto& [other, open] : m_open) {
        if (open.held) {
            waiting.push_back(other);
        }
    }
    for (const JobId other : waiting) {
        settle(m_open.at(other));
    }
}

/// Hands a held result on, or has more runs made for it.
void CheckingExecutor::settle(Open& open)
{
    const JobId job_id = open.job.id;
    problems::Outcome& outcome = open.held->outcome;
    if (!outcome.differences.empty() && !m_rule->is_exact) {
        if (m_baseline_job_id) {
            return;
        }
        if (open.reference != m_reference) {
            m_inner.release({{job_id, {}, Purpose::drift}});
            open.held.reset();
            open.job.run_plan.is_retry = true;
            return start(open);
        }
        if (m_probes < k_first_probes + m_result_count / k_results_per_probe && has_new_places(outcome)) {
            ++m_probes;
            return run_baseline(job_id);
        }
    }
    if (open.job.purpose != Purpose::identification && !std::exchange(m_is_stored, true)) {
        outcome.output = m_reference ? std::optional(*m_reference) : std::nullopt;
        outcome.units = m_units;
    }
    if (m_has_baseline_failed && m_rule && m_rule->is_default && !m_reference &&
        open.job.configuration == m_problem.baseline) {
        m_notes.emplace_back(
            "Warning: the baseline fails, so there is nothing to compare the output of the others with.");
    }
    m_ready.push_back(std::move(*open.held));
    m_open.erase(job_id);
}

bool CheckingExecutor::has_new_places(const problems::Outcome& outcome)
{
    const std::size_t before = m_probed_places.size();
    for (const problems::OutputDifference& difference : outcome.differences) {
        m_probed_places.insert(difference.file + '\n' + difference.regex);
    }
    return m_probed_places.size() > before;
}

/// Takes the reference and the units out of an outcome.
void CheckingExecutor::learn(problems::Outcome& outcome)
{
    if (auto output = std::exchange(outcome.output, std::nullopt); output && outcome.is_ok()) {
        if (!m_reference) {
            m_notes.push_back(describe_reference(*output));
        }
        m_reference = std::make_shared<const std::string>(std::move(*output));
        m_is_stored = false;
    }
    for (const auto& [name, unit] : std::exchange(outcome.units, {})) {
        const auto [known, is_new] = m_units.emplace(name, unit);
        m_is_stored = m_is_stored && !is_new;
        // Jobs that started side by side may each have taken the first unit that it saw.
        const double factor = evaluator::conversion(unit, known->second);
        for (std::vector<problems::Metrics>* runs : {&outcome.samples, &outcome.warmups}) {
            for (problems::Metrics& run : *runs) {
                if (const auto value = run.find(name); value != run.end()) {
                    value->second *= factor;
                }
            }
        }
    }
}

void CheckingExecutor::stop()
{
    m_inner.stop();
    std::erase_if(m_open, [&](const auto& one) { return one.second.held || one.first == m_baseline_job_id; });
    m_baseline_job_id.reset();
    // What was complete is stored, unless it differs and so needs a further run.
    while (auto result = m_inner.wait(0)) {
        const auto open = m_open.find(result->id);
        if (open != m_open.end() && (result->outcome.differences.empty() || m_rule->is_exact)) {
            take(std::move(*result));
        }
    }
    m_open.clear();
}

std::vector<std::string> CheckingExecutor::take_notes()
{
    std::vector<std::string> notes = m_inner.take_notes();
    notes.insert(notes.end(), m_notes.begin(), m_notes.end());
    m_notes.clear();
    return notes;
}

std::optional<std::string> why_unchecked(const std::string& reference)
{
    const auto parsed = OutputReference::from_text(reference);
    if (!parsed || evaluator::compares_anything(*parsed)) {
        return std::nullopt;
    }
    return "results are not checked, since nothing is left to compare: the program prints and writes only what varies "
           "or is measured. Let it print a checksum";
}

} // namespace lamarck::search
