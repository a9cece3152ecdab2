#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/output.hpp"
#include "cli/printing/parameters.hpp"
#include "cli/printing/progress_printer.hpp"
#include "cli/process/context.hpp"
#include "evaluator/meters/availability.hpp"
#include "problems/file/problem_file.hpp"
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
    problems::Space space; ///< What --fix leaves.
    problems::Configuration configuration;
    problems::SpaceSize size;
    std::vector<evaluator::StagePlan> plans;
    std::vector<std::string> inputs;
    std::vector<std::string> unused;
};

CheckResult look_at(const evaluator::ResolvedProblem& resolved, const CheckOptions& options)
{
    ProgressPrinter printer(ProgressPrinter::Detail::notes);
    const problems::Problem left = search::left_by(
        resolved.problem, search::read_fixed_parameters(options.fix_files, resolved.problem.space, printer));
    CheckResult findings{resolved, left.space, search::choose_configuration(left, options.settings),
                         problems::measure_size(left.space)};
    findings.plans = search::plan_evaluation(resolved, findings.configuration,
                                             std::filesystem::absolute(options.work_dir) / "EVALUATION");
    for (const problems::Input& input : resolved.provenance.inputs) {
        findings.inputs.push_back(input.name);
    }
    findings.unused = search::unused_parameters(resolved);
    return findings;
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

void print_check(const CheckResult& findings, const CheckOptions& options)
{
    const problems::Problem& problem = findings.resolved.problem;
    const problems::Space& space = findings.space;
    print(fmt::format("{} is valid: {}, {}.", problem.name, count_of(space.parameters().size(), "parameter"),
                      count_of(problem.space.constraints().size(), "constraint")));
    print_parameters(space);
    const std::string whole =
        options.fix_files.empty() ? "" : ", of " + problems::measure_size(problem.space).describe() + " without --fix";
    print_table({{"Configurations:", findings.size.describe() + whole},
                 {"Objective:",
                  (problem.goal.cost_of(1) > 0 ? "minimize " : "maximize ") + problem.goal.objective.formula.text()},
                 {"Platform:", findings.resolved.provenance.platform},
                 {"Inputs:", findings.inputs.empty() ? "none" : support::join(findings.inputs, ", ")}});
    print(fmt::format("{}: {}", findings.configuration == problem.baseline ? "The baseline" : "A configuration",
                      space.searched(findings.configuration).str()));
    for (const evaluator::StagePlan& plan : findings.plans) {
        print_plan(plan, options.shows_files);
    }
    if (!findings.resolved.can_be_evaluated()) {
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

Json check_json(const CheckResult& findings)
{
    const problems::Problem& problem = findings.resolved.problem;
    Json::Array stages;
    std::transform(findings.plans.begin(), findings.plans.end(), std::back_inserter(stages), plan_json);
    return Json::object({{"problem", problem.name},
                         {"parameters", Json::array_of(problem.space.parameter_names())},
                         {"size", findings.size.exact},
                         {"size_log10", findings.size.log10},
                         {"size_is_upper_bound", findings.size.is_upper_bound},
                         {"real_intervals", findings.size.real_intervals},
                         {"platform", findings.resolved.provenance.platform},
                         {"inputs", Json::array_of(findings.inputs)},
                         {"unused", Json::array_of(findings.unused)},
                         {"config", problem.space.searched(findings.configuration).json()},
                         {"options", problem.space.options(findings.configuration).json()},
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
    evaluator::ResolvedProblem resolved = evaluator::resolve(problems::load_definition(options.problem));
    if (options.tries) {
        search::choose_target(resolved, {options.nodes, options.work_dir}, silent_context());
    } else {
        evaluator::require_meters(resolved.problem, resolved.procedure);
    }
    const CheckResult findings = look_at(resolved, options);
    if (!options.as_json) {
        print_check(findings, options);
        flush_output();
    }
    if (!findings.unused.empty()) {
        remark(fmt::format("Warning: no stage uses {}. Mention each as {{name}}, or remove it.",
                           support::join(findings.unused, ", ")));
    }
    std::optional<search::Attempt> attempt;
    if (options.tries) {
        attempt = search::attempt(resolved, findings.configuration, options.work_dir, silent_context());
    }
    if (options.as_json) {
        Json json = check_json(findings);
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
    const Command command = root.subcommand("check", "Validate a problem, and show its size and its exact commands",
                                            "lamarck check problem.json --config opt=3 --try");
    const auto options = std::make_shared<CheckOptions>();
    command.argument("PROBLEM", "The problem file", path_into(options->problem));
    command.options("--config", "NAME=VALUE",
                    "Change the baseline; also takes a JSON object, or a JSON or .knowledge file",
                    [options](const std::string& text) { options->settings.push_back(text); });
    command.options("--fix", "FILE", "Validate a file for tune --fix, and show what it leaves to search",
                    paths_into(options->fix_files));
    command.flag("--try", "Evaluate that configuration once, storing nothing", options->tries);
    command.flag("--show-files", "Also show the files that the stages write", options->shows_files);
    add_work_dir(command, options->work_dir);
    add_no_slurm(command, options->nodes.is_off);
    add_json(command, options->as_json);
    command.action([options] { return run_check(*options); });
}

} // namespace lamarck::cli
