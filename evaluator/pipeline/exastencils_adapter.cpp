#include "evaluator/pipeline/exastencils_adapter.hpp"

#include "evaluator/cache/build_keys.hpp"
#include "evaluator/exastencils/solver_log.hpp"
#include "problems/exastencils/legacy_names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

namespace lamarck::evaluator {
using problems::Outcome;
using problems::Status;
using problems::Value;
using support::in_quotes;
namespace {

/// The generator's own default for solver_targetResReduction.
constexpr double k_default_reduction = 1e-5;

double real_or(Value value, double fallback)
{
    return value.is_number() ? value.real() : fallback;
}

/// The repaired file in a form that is equal wherever its meaning is. A parameter that is inactive after the repairs
/// is left out: it has no effect, and would be in the file only where a repair has switched it off.
std::string effective_keys(const problems::Space& space, const problems::Configuration& asked,
                           const problems::KnowledgeFile& repaired, const problems::Assignment& repairs)
{
    const problems::Assignment active = space.searched(space.inherit(asked, repairs));
    std::map<std::string, std::string> keys;
    for (const auto& [name, value] : repaired.scalars()) {
        if (!space.find_parameter(name) || !active.get(name).is_none()) {
            keys.emplace(name, value.is_number() ? Value(value.real()).str() : value.str());
        }
    }
    return support::Json(support::Json::Object(keys.begin(), keys.end())).dump();
}

std::string explain_missing_timer(const std::string& wanted, const SolverLog& log)
{
    std::vector<std::string> names;
    names.reserve(log.timers.size());
    for (const auto& [name, seconds] : log.timers) {
        names.push_back(name);
    }
    return fmt::format("the program printed no timer {}; {}", in_quotes(wanted),
                       names.empty() ? "let it call printAllTimers(), with testing_enabled = false, or define the "
                                       "metric \"time\" under \"run\""
                                     : "set \"timer\" to one of: " + support::join(names, ", "));
}

} // namespace

ExaStencilsAdapter::ExaStencilsAdapter(EvaluatorContext& context)
    : m_context(context), m_setup(*context.procedure.exastencils), m_generate(context.procedure.stages.at(0)),
      m_make(context.procedure.stages.at(1)), m_run(context.procedure.stages.at(2)), m_check(m_generate),
      m_runner(context)
{
    m_check.name = "precheck";
    m_check.metrics.clear();
    m_check.produces.clear();
}

std::vector<StagePlan> ExaStencilsAdapter::plan(const Request& request) const
{
    const Case current = start(request);
    return {plan_generator(current, GeneratorTask::generate), plan_stage(m_make, current.values), plan_run(current)};
}

void ExaStencilsAdapter::preflight(const Request& request)
{
    Case current = start(request);
    for (const problems::Parameter& parameter : m_context.problem.space.parameters()) {
        if (current.values.get(parameter.name).is_none() && is_written(m_context.problem.space, parameter.name)) {
            current.written.set(parameter.name, parameter.domain.value(parameter.domain.at(0)));
        }
    }
    // A derived key without a value gets a guess. One of the wrong type ends the reading, so the generator is asked
    // again without it, to hear about the keys that follow.
    std::vector<std::string> guessed = searched_keys(m_context.problem.space);
    std::erase_if(guessed, [&](const std::string& key) { return current.written.find(key) != nullptr; });
    for (const std::string& key : guessed) {
        current.written.set(key, Value(0));
    }
    Evaluation evaluation(m_runner, request);
    while (m_setup.prechecks && !run_generator(current, evaluation, GeneratorTask::check, false, current.generated)) {
        const auto refused = std::find_if(guessed.begin(), guessed.end(), [&](const std::string& key) {
            return support::contains(evaluation.outcome().message, "." + key + " to ");
        });
        if (refused == guessed.end()) {
            return;
        }
        current.written.erase(*refused);
        guessed.erase(refused);
    }
}

Outcome ExaStencilsAdapter::evaluate(const Request& request)
{
    Case current = start(request);
    const GeneratorTask first = m_setup.prechecks ? GeneratorTask::check : GeneratorTask::generate;
    Evaluation evaluation(m_runner, request);
    const bool is_new = evaluation.build([&] {
        return run_generator(current, evaluation, first, true, current.generated);
    }) && evaluation.claim(build_recipe(current) + portable_text(plan_run(current), request.folder) +
                           m_context.problem.goal_options(request.configuration).str());
    if (is_new && request.run_plan.most_runs > 0 &&
        evaluation.build([&] { return build_program(current, evaluation); })) {
        evaluation.measure(plan_run(current), [&](const ProcessResult& result, problems::Metrics& sample,
                                                  Outcome& outcome) { inspect(current, result, sample, outcome); });
    }
    evaluation.outcome().repairs = current.repairs;
    return evaluation.finish();
}

ExaStencilsAdapter::Case ExaStencilsAdapter::start(const Request& request) const
{
    const problems::Space& space = m_context.problem.space;
    const problems::KnowledgeFile knowledge =
        with_options(m_setup.knowledge, space, space.options(request.configuration));
    return {request, template_values(m_context.problem, request.configuration, request.folder), knowledge, knowledge};
}

StagePlan ExaStencilsAdapter::plan_generator(const Case& current, GeneratorTask task) const
{
    StagePlan plan = plan_stage(task == GeneratorTask::check ? m_check : m_generate, current.values);
    for (auto& file : case_files(m_setup, current.written, current.request.folder, task)) {
        plan.files.push_back(std::move(file));
    }
    return plan;
}

StagePlan ExaStencilsAdapter::plan_run(const Case& current) const
{
    std::vector<std::string> mpiexec;
    if (const auto ranks = mpi_ranks(current.repaired)) {
        problems::Assignment values = current.values;
        values.set(problems::k_ranks, Value(*ranks));
        mpiexec = render_arguments(m_setup.mpiexec, values);
    }
    return plan_stage(m_run, current.values, mpiexec);
}

bool ExaStencilsAdapter::run_generator(Case& current, Evaluation& evaluation, GeneratorTask task, bool is_traced,
                                       problems::Metrics& metrics)
{
    Outcome& outcome = evaluation.outcome();
    const std::filesystem::path& folder = current.request.folder;
    // The check is a generation that gives up after the constraints, on finding its output folder there.
    std::error_code ignored;
    std::filesystem::create_directory(folder / problems::k_generated_folder, ignored);
    const StagePlan plan = plan_generator(current, task);
    const ProcessResult result = evaluation.observer().run(plan, is_traced);
    const GeneratorLog log = read_generator_log(result.out, result.err);
    refuse_undefined(log);
    current.repairs.set_all(log.repairs);
    for (const auto& [name, value] : log.repairs) {
        current.repaired.set(name, value);
    }
    if ((task == GeneratorTask::check && log.passed_check) || m_runner.accept(plan, result, folder, outcome, metrics)) {
        return true;
    }
    if (result.end == ProcessResult::End::exited && result.code != 0 && !log.error.empty()) {
        const bool is_heap_full = support::contains(log.error, "OutOfMemoryError");
        outcome.fail(is_heap_full ? Status::out_of_memory : Status::build_failed, log.error);
    }
    return false;
}

void ExaStencilsAdapter::refuse_undefined(const GeneratorLog& log) const
{
    const problems::Space& space = m_context.problem.space;
    const std::vector<std::string> options = space.option_names();
    std::string lines;
    for (const std::string& key : log.undefined_keys) {
        if (std::find(options.begin(), options.end(), key) != options.end() && is_written(space, key)) {
            lines += fmt::format("\n  {}: {}", in_quotes(key),
                                 problems::successor_of(key).value_or(
                                     "check its spelling and letter case; if it is only a helper, make it virtual or "
                                     "start its name with an underscore"));
        }
    }
    if (!lines.empty()) {
        throw support::InputError(fmt::format("{}: the generator calls these keys undefined and ignores them, so the "
                                              "search would only measure noise:{}",
                                              m_context.problem.definition.file.string(), lines));
    }
}

std::string ExaStencilsAdapter::build_recipe(const Case& current) const
{
    const Request& request = current.request;
    // Options can also reach the result through the commands, such as flags for make.
    return effective_keys(m_context.problem.space, request.configuration, current.repaired, current.repairs) +
           portable_text(plan_stage(m_generate, current.values), request.folder) +
           portable_text(plan_stage(m_make, current.values), request.folder);
}

bool ExaStencilsAdapter::build_program(Case& current, Evaluation& evaluation)
{
    const StagePlan make = plan_stage(m_make, current.values);
    const auto run = [&](bool is_traced, problems::Metrics& metrics) {
        metrics = current.generated;
        return (!m_setup.prechecks ||
                run_generator(current, evaluation, GeneratorTask::generate, is_traced, metrics)) &&
               m_runner.accept(make, evaluation.observer().run(make, is_traced), current.request.folder,
                               evaluation.outcome(), metrics);
    };
    const std::string recipe = build_recipe(current) + m_context.dependency_digest(0) + m_context.dependency_digest(1) +
                               m_setup.base.native() + m_setup.settings.text() + m_setup.platform.text() +
                               m_setup.knowledge.text();
    return evaluation.builder().take({recipe, make, run});
}

void ExaStencilsAdapter::inspect(const Case& current, const ProcessResult& result, problems::Metrics& sample,
                                 Outcome& outcome) const
{
    const SolverLog log = read_solver_log(result.out);
    for (const auto& [name, seconds] : log.timers) {
        sample.emplace("timer_" + name, seconds);
    }
    if (const auto timer = log.timers.find(m_setup.timer); timer != log.timers.end()) {
        sample.emplace("time", timer->second);
    }
    if (!log.solves.empty()) {
        sample.emplace("iterations", static_cast<double>(log.solves.back().iterations));
        sample.emplace("residual", log.solves.back().last);
        sample.emplace("reduction", log.solves.back().reduction());
    }
    const double reduction = m_setup.residual_reduction.value_or(
        real_or(current.repaired.get("solver_targetResReduction"), k_default_reduction));
    const double threshold =
        m_setup.residual_threshold.value_or(real_or(current.repaired.get("solver_absResThreshold"), 0));
    if (const auto fault =
            m_setup.checks_convergence ? find_convergence_fault(log, reduction, threshold) : std::nullopt) {
        outcome.fail(Status::wrong_output, *fault);
    } else if (!sample.contains("time")) {
        outcome.fail(Status::run_failed, explain_missing_timer(m_setup.timer, log));
    } else if (m_setup.checks_convergence && log.solves.empty()) {
        outcome.fail(Status::run_failed, "the program printed no 'Starting residual:', so its convergence is unknown; "
                                         "give a \"check\" of your own and set \"residual_reduction\" to false");
    }
}

} // namespace lamarck::evaluator
