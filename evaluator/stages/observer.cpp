#include "evaluator/stages/observer.hpp"

#include "evaluator/observation/recent_files.hpp"
#include "evaluator/process/resource_monitor.hpp"
#include "evaluator/stages/metric_files.hpp"

#include <algorithm>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
namespace {

std::string real_folder(const fs::path& folder)
{
    std::error_code ignored;
    return folder.empty() ? "" : fs::weakly_canonical(folder, ignored).native();
}

} // namespace

Observer::Observer(StageRunner& runner, const Request& request, problems::Outcome& outcome)
    : m_runner(runner), m_request(request), m_outcome(outcome)
{
}

ProcessResult Observer::run(const StagePlan& plan, bool is_traced)
{
    const EvaluatorContext& context = m_runner.context();
    const std::string& stage = plan.stage->name;
    const MetricFiles metric_files(context, plan, m_request.folder);
    ProcessResult result = m_runner.run(plan, m_request.folder, m_outcome, is_traced && is_traceable(*plan.stage));
    if (result.trace && result.trace->was_aborted) {
        context.facts.with(
            [&](StageFacts& facts) { facts.untraceable.emplace(stage, gap_in(stage, result.trace->gap)); });
        throw Untraceable();
    }
    if (is_traced) {
        add_footprint(plan, result, obstacle(*plan.stage));
    }
    m_is_record_whole = m_is_record_whole && is_traced;
    metric_files.reject_stale(m_record, result);
    return result;
}

bool Observer::is_traceable(const problems::Stage& stage) const
{
    return m_runner.context().facts.with(
        [&](const StageFacts& facts) { return !facts.untraceable.contains(stage.name); });
}

std::string Observer::obstacle(const problems::Stage& stage) const
{
    return m_runner.context().facts.with([&](const StageFacts& facts) -> std::string {
        const auto found = facts.untraceable.find(stage.name);
        return found != facts.untraceable.end() ? found->second
               : stage.launcher                 ? gap_in(stage.name, "it has a launcher")
                                                : "";
    });
}

void Observer::note(const problems::InputRecord& used)
{
    m_record.add(used);
    if (!used.gap.empty()) {
        note_names(std::vector{std::string(k_whole_folder)}, {});
    }
}

void Observer::note_names(std::span<const std::string> used, std::span<const std::string> written)
{
    if (m_copied) {
        m_record.add(m_copied->originals_of(used, written));
    }
}

std::optional<support::Digest> Observer::digest_of_inputs() const
{
    std::string text;
    for (const auto& [path, state] : m_record.files) {
        text += state.kind == problems::FileState::Kind::file ? path + state.content.hex() : "";
    }
    return m_record.gap.empty() && !m_copied && m_is_record_whole ? std::optional(support::digest_of(text))
                                                                  : std::nullopt;
}

Footprint Observer::take_footprint()
{
    return std::exchange(m_footprint, {});
}

void Observer::add_footprint(const StagePlan& plan, const ProcessResult& result, const std::string& obstacle)
{
    const EvaluatorContext& context = m_runner.context();
    if (m_folders.evaluation.empty()) {
        m_folders = {real_folder(m_request.folder), real_folder(context.problem.definition.folder()),
                     real_folder(context.search_folder)};
    }
    // Reading the files disturbs a timed stage as a build would.
    const ExclusiveRunLock::Guard guard(context.run_lock, false);
    Footprint footprint = footprint_of(result.trace.value_or(FileTrace()), plan.stage->name, m_folders);
    if (!obstacle.empty()) {
        footprint.outside.gap = obstacle;
    }
    if (!footprint.is_complete() && plan.stage != &context.procedure.stages.back()) {
        for (const std::string& path : recently_written(m_folders, machine_seconds() - result.started)) {
            if (!footprint.outside.is_output(path) &&
                !context.facts.with([&](StageFacts& facts) { return is_growing_log(path, facts); })) {
                footprint.left.insert(path);
            }
        }
    } else if (!footprint.is_complete() && result.trace) {
        context.facts.with(
            [&](StageFacts& facts) { facts.untraceable.emplace(plan.stage->name, footprint.outside.gap); });
    }
    for (const auto& [name, content] : plan.files) {
        const std::string file = (fs::path(plan.stage->folder) / name).lexically_normal();
        footprint.used.erase(file);
        footprint.written.insert(file);
    }
    if (plan.stage != &context.procedure.stages.back() && !is_read_by_objective(context.problem.goal, *plan.stage)) {
        footprint.outside.built = footprint.outside.outputs;
    }
    if (CopiedTree::is_copied_by(plan, context.procedure)) {
        m_copied.emplace(plan.confinement.tree, m_folders.evaluation, footprint.outside);
    } else if (m_copied) {
        note_names(std::vector(footprint.used.begin(), footprint.used.end()),
                   std::vector(footprint.written.begin(), footprint.written.end()));
    }
    m_record.problem_folder = m_folders.problem;
    note(footprint.outside);
    m_footprint.add(std::move(footprint));
}

bool is_read_by_objective(const problems::Goal& goal, const problems::Stage& stage)
{
    return std::any_of(stage.metrics.begin(), stage.metrics.end(), [&](const problems::MetricSource& metric) {
        return goal.objective.formula.reads(metric.name) || (goal.second && goal.second->formula.reads(metric.name));
    });
}

} // namespace lamarck::evaluator
