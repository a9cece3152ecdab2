#include "search/setup/dry_run.hpp"

#include "evaluator/cluster/cluster.hpp"
#include "evaluator/cluster/remote.hpp"
#include "evaluator/evaluator.hpp"
#include "evaluator/work_area.hpp"
#include "problems/file/problem_file.hpp"
#include "problems/fixing/fixed_file.hpp"
#include "problems/space/gene_text.hpp"
#include "problems/space/partial_configuration.hpp"
#include "problems/space/sampler.hpp"
#include "search/executors/table_executor.hpp"
#include "search/setup/fixing.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/formats/json_field.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

#include <set>

#include <fmt/core.h>

namespace lamarck::search {
using evaluator::ResolvedProblem;
namespace fs = std::filesystem;
using problems::Assignment;
using problems::Configuration;
using problems::Space;
using support::in_quotes;
namespace {

[[noreturn]] void refuse(const std::string& fault)
{
    throw support::InputError("in the configuration: " + fault);
}

const problems::Parameter& parameter_named(const Space& space, const std::string& name)
{
    const auto slot = space.find_parameter(name);
    if (!slot) {
        refuse(fmt::format("{} is no parameter; {}", in_quotes(name), support::suggest(name, space.parameter_names())));
    }
    return space.parameters()[*slot];
}

/// A .knowledge file does not name virtual parameters, so they are inferred from the options that they set.
Assignment read_knowledge_setting(const problems::Problem& problem, const fs::path& file)
{
    const problems::FixedParameters fixed_parameters =
        problems::read_fixed_file(file, problem.space, problems::FixedUse::fix).values;
    return fixed_parameters.empty()
               ? Assignment()
               : problem.space.searched(narrowed_problem(problem, fixed_parameters).baseline.value());
}

Assignment read_setting(const problems::Problem& problem, const std::string& setting)
{
    const Space& space = problem.space;
    if (std::error_code ignored;
        support::to_lower(setting).ends_with(".knowledge") && fs::is_regular_file(setting, ignored)) {
        return read_knowledge_setting(problem, setting);
    }
    const std::size_t equals = setting.find('=');
    const bool is_object = support::trim(setting).starts_with('{');
    if (std::error_code ignored; is_object || equals == std::string::npos || fs::is_regular_file(setting, ignored)) {
        const support::Json json =
            is_object ? support::parse_json(setting, "the configuration")
                      : support::parse_json(support::read_text(setting, problems::k_max_problem_bytes), setting);
        const support::JsonField root(json);
        // Accept the output of `best --json` as it is.
        const support::JsonField object = space.find_parameter("config") ? root : root.find("config").value_or(root);
        object.allow_only(space.parameter_names());
        return Assignment::from_json(object);
    }
    const problems::Parameter& parameter = parameter_named(space, setting.substr(0, equals));
    const std::string text = setting.substr(equals + 1);
    const auto gene = problems::gene_from_text(parameter.domain, text);
    if (!gene) {
        refuse(fmt::format("{} cannot be {}; use one of its values ({})", in_quotes(parameter.name), in_quotes(text),
                           parameter.domain.describe()));
    }
    return Assignment({{parameter.name, parameter.domain.value(*gene)}});
}

/// A value may contain commas, so a comma starts a new setting only if a parameter's name and `=` follow.
std::vector<std::string> split_settings(const Space& space, const std::string& text)
{
    std::vector<std::string> parts(1);
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::size_t equals = text.find('=', at);
        const bool is_separator = text[at] == ',' && equals != std::string::npos &&
                                  !support::trim(text).starts_with('{') &&
                                  space.find_parameter(text.substr(at + 1, equals - at - 1));
        if (is_separator) {
            parts.emplace_back();
        } else {
            parts.back() += text[at];
        }
    }
    return parts;
}

std::set<std::string> names_used(const ResolvedProblem& resolved)
{
    const Space& space = resolved.problem.space;
    const problems::Goal& goal = resolved.problem.goal;
    std::set<std::string> used(goal.objective.formula.names().begin(), goal.objective.formula.names().end());
    if (goal.second) {
        used.insert(goal.second->formula.names().begin(), goal.second->formula.names().end());
    }
    const auto add = [&](const problems::Template& text) {
        for (const problems::Template::Part& part : text.parts()) {
            if (part.kind != problems::Template::Part::Kind::literal) {
                used.insert(part.text);
            }
        }
    };
    for (const problems::Stage& stage : resolved.procedure.stages) {
        for (const problems::Template* text : stage.templates()) {
            add(*text);
        }
    }
    if (const auto& setup = resolved.procedure.exastencils) {
        std::for_each(setup->mpiexec.begin(), setup->mpiexec.end(), add);
        const std::vector<std::string> keys = problems::searched_keys(space);
        used.insert(keys.begin(), keys.end());
    }
    return used;
}

/// Adds the options that the used ones depend on, through formulas or conditions.
void add_dependencies(const Space& space, std::set<std::string>& used)
{
    const std::vector<std::string> names = space.option_names();
    const auto add = [&](const std::string& name, const problems::Expression& expression) {
        for (const problems::Slot slot : used.contains(name) ? expression.slots() : std::vector<problems::Slot>()) {
            used.insert(names[slot]);
        }
    };
    for (std::size_t before = 0; std::exchange(before, used.size()) != used.size();) {
        for (const problems::DerivedOption& option : space.derived()) {
            add(option.name, option.formula);
        }
        for (const problems::Parameter& parameter : space.parameters()) {
            if (parameter.when) {
                add(parameter.name, *parameter.when);
            }
        }
    }
}

} // namespace

Configuration choose_configuration(const problems::Problem& problem, const std::vector<std::string>& settings)
{
    const Space& space = problem.space;
    support::Random random(1);
    Assignment values;
    for (const problems::Parameter& parameter : space.parameters()) {
        // For parameters that only the settings switch on.
        values.set(parameter.name, parameter.domain.value(parameter.domain.at(0)));
    }
    values.set_all(space.searched(problem.baseline ? *problem.baseline : problems::Sampler(space).draw(random)));
    for (const std::string& setting : settings) {
        for (const std::string& part : split_settings(space, setting)) {
            values.set_all(read_setting(problem, part));
        }
    }
    Space::Match match = space.match(values);
    if (!match.configuration) {
        refuse(match.complaint);
    }
    return std::move(*match.configuration);
}

std::vector<evaluator::StagePlan> plan_evaluation(const ResolvedProblem& resolved, const Configuration& configuration,
                                                  const fs::path& folder)
{
    if (resolved.procedure.stages.empty()) {
        return {};
    }
    const support::Flag never;
    evaluator::EvaluatorContext context{resolved.problem, resolved.procedure, never};
    return evaluator::make_evaluator(context)->plan({configuration, folder});
}

std::vector<std::string> unused_parameters(const ResolvedProblem& resolved)
{
    if (resolved.procedure.stages.empty()) {
        return {};
    }
    std::set<std::string> used = names_used(resolved);
    add_dependencies(resolved.problem.space, used);
    std::vector<std::string> names = resolved.problem.space.parameter_names();
    std::erase_if(names, [&](const std::string& name) { return used.contains(name); });
    return names;
}

Attempt attempt(const ResolvedProblem& resolved, const Configuration& configuration, const fs::path& work_dir,
                SearchContext context)
{
    evaluator::require_procedure(resolved);
    if (resolved.procedure.table) {
        return {TableExecutor(*resolved.procedure.table, resolved.problem).look_up(configuration)};
    }
    evaluator::EvaluatorContext evaluator_context{resolved.problem, resolved.procedure, context.interrupt};
    evaluator_context.count_anomalies = context.count_anomalies;
    evaluator_context.has_waiting_input = support::has_waiting_input();
    evaluator::RunPlan run_plan = evaluator::RunPlan::prescribed(resolved.procedure.protocol);
    run_plan.allows_quick_build = true;
    const evaluator::Request request{configuration, evaluator::WorkArea::create_below(work_dir, resolved.problem.name),
                                     false, run_plan};
    std::optional<evaluator::Cluster> cluster;
    if (!resolved.nodes.empty()) {
        cluster.emplace(evaluator_context, evaluator::Cluster::Options{resolved.nodes, 1, request.folder});
    }
    const auto evaluator =
        cluster ? evaluator::make_remote_evaluator(*cluster) : evaluator::make_evaluator(evaluator_context);
    evaluator->preflight(request);
    Attempt result{evaluator->evaluate(request), request.folder};
    if (result.outcome.is_ok()) {
        support::remove_tree(request.folder);
        result.folder.reset();
    }
    return result;
}

} // namespace lamarck::search
