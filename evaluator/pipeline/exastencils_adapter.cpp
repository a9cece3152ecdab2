#include "evaluator/pipeline/exastencils_adapter.hpp"

#include "evaluator/cache/build_keys.hpp"
#include "evaluator/exastencils/solver_log.hpp"
#include "evaluator/exastencils/unity_build.hpp"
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

/// Of the time for all generated files as one, what each takes when it is compiled by itself. It is mostly for headers.
constexpr double k_share_of_one_source = 0.25;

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
    problems::Metrics none;
    while (m_setup.prechecks && !run_generator(current, evaluation, GeneratorTask::check, false, none)) {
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
    Evaluation evaluation(m_runner, request);
    const bool is_new = evaluation.build([&] { return check(current, evaluation) && generate(current, evaluation); }) &&
                        evaluation.claim(identity_of(current, evaluation));
    if (is_new && request.run_plan.most_runs > 0 && evaluation.build([&] { return make(current, evaluation); })) {
        evaluation.measure(plan_run(current), [&](const ProcessResult& result, problems::Metrics& sample,
                                                  Outcome& outcome) { inspect(current, result, sample, outcome); });
    }
    evaluation.outcome().repairs = current.repairs;
    return evaluation.finish();
}

ExaStencilsAdapter::Case ExaStencilsAdapter::start(const Request& request) const
{
    const problems::Space& space = m_context.problem.space;
    const problems::Assignment options = written_options(space, space.options(request.configuration));
    const problems::KnowledgeFile knowledge = with_options(m_setup.knowledge, space, options);
    return {request, template_values(m_context.problem, request.configuration, request.folder), options, knowledge,
            knowledge};
}

StagePlan ExaStencilsAdapter::plan_generator(const Case& current, GeneratorTask task) const
{
    StagePlan plan = plan_stage(task == GeneratorTask::check ? m_check : m_generate, current.values);
    for (auto& file : case_files(m_setup, current.written, current.options, current.request.folder, task)) {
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
    for (const auto& [name, value] : log.repairs) {
        // The layer files are read after the repairs, and undo them.
        if (!m_setup.layers.setting(name)) {
            current.repairs.set(name, value);
            current.repaired.set(name, value);
        }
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

bool ExaStencilsAdapter::check(Case& current, Evaluation& evaluation)
{
    if (!m_setup.prechecks) {
        return true;
    }
    problems::Metrics none;
    if (!run_generator(current, evaluation, GeneratorTask::check, true, none)) {
        return false;
    }
    // Files that differ before the repairs would keep equal configurations from sharing what is generated.
    for (const auto& [name, content] : plan_generator(current, GeneratorTask::check).files) {
        std::error_code ignored;
        std::filesystem::remove(current.request.folder / name, ignored);
    }
    return true;
}

bool ExaStencilsAdapter::generate(Case& current, Evaluation& evaluation)
{
    const Request& request = current.request;
    const StagePlan command = plan_stage(m_generate, current.values);
    // Options can also reach the result through the command.
    std::string recipe = portable_text(command, request.folder) + m_context.dependency_digest(0);
    StagePlan plan = command;
    if (m_setup.prechecks) {
        recipe += effective_keys(m_context.problem.space, request.configuration, current.repaired, current.repairs) +
                  m_setup.base.native() + m_setup.settings.text() + m_setup.platform.text() + m_setup.knowledge.text();
    } else {
        // Only the generator's log tells the repairs, so it cannot come from the cache.
        plan.products.clear();
    }
    return evaluation.builder().take({recipe, plan, [&](bool is_traced, problems::Metrics& metrics) {
                                          return run_generator(current, evaluation, GeneratorTask::generate, is_traced,
                                                               metrics);
                                      }});
}

std::string ExaStencilsAdapter::identity_of(const Case& current, Evaluation& evaluation) const
{
    const std::filesystem::path& folder = current.request.folder;
    Builder& builder = evaluation.builder();
    const FolderState state = builder.look_at_folder();
    std::vector<std::string> names;
    for (const auto& [name, entry] : state.entries()) {
        if (name.starts_with(std::string(problems::k_generated_folder) + "/")) {
            names.push_back(name);
        }
    }
    const ExclusiveRunLock::Guard guard(m_context.run_lock, false);
    const auto code = builder.digests().of(state, names, true);
    const Targets targets = targets_of(current);
    return fmt::format("{} {} {} {} {} {} {}", code ? code->hex() : current.repaired.text(), builder.hidden_effects(),
                       portable_text(plan_stage(m_make, current.values), folder),
                       portable_text(plan_run(current), folder), evaluation.goal_inputs(), targets.reduction,
                       targets.threshold);
}

bool ExaStencilsAdapter::make(const Case& current, Evaluation& evaluation)
{
    const std::filesystem::path& folder = current.request.folder;
    const StagePlan usual = plan_stage(m_make, current.values);
    const bool is_quick =
        current.request.run_plan.allows_quick_build && !is_read_by_objective(m_context.problem.goal, m_make);
    const auto unity = is_quick ? unity_build(usual, folder) : std::nullopt;
    const auto run = [&](bool is_traced, problems::Metrics& metrics) {
        // Sources that cannot stand in one file, for a static name that two have, say nothing about a configuration.
        if (const auto result = unity ? std::optional(evaluation.observer().run(unity->plan, is_traced)) : std::nullopt;
            result && (result->end != ProcessResult::End::exited || result->code == 0)) {
            evaluation.outcome().rebuild_seconds =
                result->seconds * k_share_of_one_source * static_cast<double>(unity->sources);
            return m_runner.accept(unity->plan, *result, folder, evaluation.outcome(), metrics);
        }
        return m_runner.accept(usual, evaluation.observer().run(usual, is_traced), folder, evaluation.outcome(),
                               metrics);
    };
    StagePlan plan = unity ? unity->plan : usual;
    // A generator's command may build the program itself.
    if (std::error_code ignored;
        std::filesystem::exists(folder / m_make.folder / problems::k_generated_program, ignored)) {
        plan.products.clear();
    }
    return evaluation.builder().take({portable_text(plan, folder) + m_context.dependency_digest(1), plan, run});
}

ExaStencilsAdapter::Targets ExaStencilsAdapter::targets_of(const Case& current) const
{
    const auto of_solver = [&](std::string_view key, double usual) {
        const auto setting = current.options.get(key).is_none() ? m_setup.layers.setting(key) : std::nullopt;
        const Value value = setting ? setting->value : current.repaired.get(key);
        return value.is_number() ? value.real() : usual;
    };
    return {m_setup.residual_reduction.value_or(of_solver("solver_targetResReduction", k_default_reduction)),
            m_setup.residual_threshold.value_or(of_solver("solver_absResThreshold", 0))};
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
    const auto [reduction, threshold] = targets_of(current);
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
