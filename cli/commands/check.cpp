#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/output.hpp"
#include "cli/printing/parameters.hpp"
#include "cli/printing/progress_printer.hpp"
#include "cli/process/context.hpp"
#include "evaluator/meters/availability.hpp"
#include "problems/file/variants.hpp"
#include "problems/space/size.hpp"
#include "search/executors/execution_target.hpp"
#include "search/setup/dry_run.hpp"
#include "search/setup/fixing.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::cli {
using support::count_of;
using support::Json;
namespace {

struct CheckOptions {
    std::filesystem::path problem;
    problems::Aspects variant;
    std::vector<std::string> settings;
    std::filesystem::path work_dir;
    std::vector<std::filesystem::path> fix_files;
    bool tries = false;
    bool shows_files = false;
    bool as_json = false;
    results::NodeUse nodes{};
};

struct CheckResult {
    const evaluator::ResolvedProblem& resolved;
    problems::Space space; ///< Narrowed by --fix.
    problems::Configuration configuration;
    problems::SpaceSize size;
    std::vector<evaluator::StagePlan> plans;
    std::vector<std::string> inputs;
    std::vector<std::string> unused;
};

/// Of several variants, all are validated, and the first is shown.
problems::Definition definition_to_check(const CheckOptions& options)
{
    const std::vector<problems::Definition> variants =
        problems::load_variants(options.problem, std::span(&options.variant, 1));
    if (variants.size() == 1) {
        return problems::load_definition(options.problem, options.variant);
    }
    std::vector<std::string> names;
    for (const problems::Definition& variant : variants) {
        const problems::Problem problem = problems::read_problem(variant);
        problems::read_procedure(problem);
        names.push_back(problem.name);
    }
    remark(fmt::format("{} has {} variants, all valid: {}. This is the first; --variant shows another.",
                       options.problem.string(), names.size(), support::join(names, ", ")));
    return variants.front();
}

CheckResult inspect_problem(const evaluator::ResolvedProblem& resolved, const CheckOptions& options)
{
    ProgressPrinter printer(ProgressPrinter::Detail::notes);
    const problems::Problem narrowed = search::narrowed_problem(
        resolved.problem, search::read_fixed_parameters(options.fix_files, resolved.problem.space, printer));
    CheckResult result{resolved, narrowed.space, search::choose_configuration(narrowed, options.settings),
                       problems::measure_size(narrowed.space)};
    result.plans = search::plan_evaluation(resolved, result.configuration,
                                           std::filesystem::absolute(options.work_dir) / "EVALUATION");
    for (const problems::Input& input : resolved.provenance.inputs) {
        result.inputs.push_back(input.name);
    }
    result.unused = search::unused_parameters(resolved);
    return result;
}

void print_plan(const evaluator::StagePlan& plan, bool shows_files)
{
    print(
        fmt::format("  # {}, for at most {}", plan.stage->name, support::format_duration(plan.stage->limits.seconds)));
    for (const auto& [name, content] : plan.files) {
        print(fmt::format("  # writes {}{}", name, shows_files ? ":" : ""));
        for (const std::string_view line : support::split_lines(shows_files ? content : std::string_view())) {
            print(fmt::format("  #   {}", line));
        }
    }
    print("  " + plan.command_line());
}

void print_check(const CheckResult& result, const CheckOptions& options)
{
    const problems::Problem& problem = result.resolved.problem;
    const problems::Space& space = result.space;
    print(fmt::format("{} is valid: {}, {}.", problem.name, count_of(space.parameters().size(), "parameter"),
                      count_of(problem.space.constraints().size(), "constraint")));
    print_parameters(space);
    const std::string whole =
        options.fix_files.empty() ? "" : ", of " + problems::measure_size(problem.space).describe() + " without --fix";
    print_table({{"Configurations:", result.size.describe() + whole},
                 {"Objective:",
                  (problem.goal.cost_of(1) > 0 ? "minimize " : "maximize ") + problem.goal.objective.formula.text()},
                 {"Platform:", result.resolved.provenance.platform},
                 {"Inputs:", result.inputs.empty() ? "none" : support::join(result.inputs, ", ")}});
    print(fmt::format("{}: {}", result.configuration == problem.baseline ? "The baseline" : "A configuration",
                      space.searched(result.configuration).str()));
    for (const evaluator::StagePlan& plan : result.plans) {
        print_plan(plan, options.shows_files);
    }
    if (!result.resolved.can_be_evaluated()) {
        print("It has no stages, so it serves for ask-tell and import.");
    }
}

Json plan_json(const evaluator::StagePlan& plan)
{
    return Json::object({{"name", plan.stage->name},
                         {"run", Json::array_of(plan.arguments)},
                         {"env", Json::Object(plan.variables.begin(), plan.variables.end())},
                         {"files", Json::Object(plan.files.begin(), plan.files.end())},
                         {"command", plan.command_line()}});
}

Json check_json(const CheckResult& result)
{
    const problems::Problem& problem = result.resolved.problem;
    Json::Array stages;
    std::transform(result.plans.begin(), result.plans.end(), std::back_inserter(stages), plan_json);
    return Json::object({{"problem", problem.name},
                         {"parameters", Json::array_of(problem.space.parameter_names())},
                         {"size", result.size.exact},
                         {"size_log10", result.size.log10},
                         {"size_is_upper_bound", result.size.is_upper_bound},
                         {"real_intervals", result.size.real_intervals},
                         {"platform", result.resolved.provenance.platform},
                         {"inputs", Json::array_of(result.inputs)},
                         {"unused", Json::array_of(result.unused)},
                         {"config", problem.space.searched(result.configuration).json()},
                         {"options", problem.space.options(result.configuration).json()},
                         {"stages", std::move(stages)}});
}

void print_attempt(const search::Attempt& attempt)
{
    const problems::Outcome& outcome = attempt.outcome;
    if (!outcome.repairs.empty()) {
        print("The generator's repairs: " + outcome.repairs.str());
    }
    if (outcome.is_ok()) {
        print(fmt::format("It works, in {}: {}", support::format_duration(outcome.seconds),
                          describe(outcome.samples.back())));
        return;
    }
    print(fmt::format("It fails, {}{}", describe_failure(outcome), quote_log(outcome)));
    if (attempt.folder) {
        print("Its files are in " + attempt.folder->string());
    }
}

Json attempt_json(const search::Attempt& attempt)
{
    const problems::Outcome& outcome = attempt.outcome;
    return Json::object({{"status", name_of(outcome.status)},
                         {"metrics", outcome.samples.empty() ? Json() : problems::metrics_json(outcome.samples.back())},
                         {"repairs", outcome.repairs.json()},
                         {"seconds", outcome.seconds},
                         {"stage", outcome.stage},
                         {"message", outcome.message},
                         {"log", outcome.log}});
}

int run_check(const CheckOptions& options)
{
    evaluator::ResolvedProblem resolved = evaluator::resolve(definition_to_check(options));
    if (options.tries) {
        search::choose_target(resolved, {options.nodes, options.work_dir}, silent_context());
    } else {
        evaluator::refuse_shell_operators(resolved);
        evaluator::require_meters(resolved.problem, resolved.procedure);
    }
    const CheckResult result = inspect_problem(resolved, options);
    if (!options.as_json) {
        print_check(result, options);
        flush_output();
    }
    if (!result.unused.empty()) {
        remark(fmt::format("Warning: no stage uses {}. Mention each as {{name}}, or remove it.",
                           support::join(result.unused, ", ")));
    }
    std::optional<search::Attempt> attempt;
    if (options.tries) {
        attempt = search::attempt(resolved, result.configuration, options.work_dir, silent_context());
    }
    if (options.as_json) {
        Json json = check_json(result);
        json.set("try", attempt ? attempt_json(*attempt) : Json());
        print_json(json);
    } else if (attempt) {
        print_attempt(*attempt);
    }
    return !attempt || attempt->outcome.is_ok() ? 0 : 1;
}

} // namespace

int show_problem(const search::SearchRequest& request, bool as_json)
{
    return run_check(
        {.problem = request.problem, .work_dir = request.work_dir, .fix_files = request.fix_files, .as_json = as_json});
}

void add_check(const Command& root)
{
    const Command command = root.subcommand(
        "check", "Validate a problem file, and show the size of its space and the commands it would run",
        "lamarck check problem.json --config opt=3 --try");
    const auto options = std::make_shared<CheckOptions>();
    command.argument("PROBLEM", "The problem file", path_into(options->problem));
    add_variant(command, options->variant);
    command.options("--config", "NAME=VALUE",
                    "Use this value instead of the baseline's; also takes a JSON object, or a JSON or .knowledge file",
                    [options](const std::string& text) { options->settings.push_back(text); });
    command.options("--fix", "FILE", "Validate a file for tune --fix, and show the space that is left to search",
                    paths_into(options->fix_files));
    command.flag("--try", "Evaluate the configuration once, without storing the result", options->tries);
    command.flag("--show-files", "Also show the contents of the files that the stages write", options->shows_files);
    add_work_dir(command, options->work_dir);
    add_no_slurm(command, options->nodes.is_off);
    add_json(command, options->as_json);
    command.action([options] { return run_check(*options); });
}

} // namespace lamarck::cli
