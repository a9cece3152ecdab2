#include "problems/file/exastencils_reader.hpp"
#include "problems/file/problem_file.hpp"
#include "problems/file/protocol_reader.hpp"
#include "problems/file/proxies.hpp"
#include "problems/file/space_reader.hpp"
#include "problems/file/stage_reader.hpp"
#include "problems/units.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::problems {
using support::JsonField;
namespace {

using Names = std::vector<std::string>;

void add_declared_metrics(const JsonField& stage, const Space& space, Names& names)
{
    for (const JsonField& metric : stage.members_of("metrics")) {
        if (metric.key().empty() || metric.key() == "status" || space.find_parameter(metric.key())) {
            metric.refuse(fmt::format("{} cannot name a metric, since it names a column of the results already; "
                                      "choose another name",
                                      support::in_quotes(metric.key())));
        }
        names.push_back(metric.key());
    }
}

/// What the stages measure; nothing where someone else measures.
std::optional<Names> measured_names(const JsonField& root, const Space& space)
{
    Names names{"time"};
    if (const auto block = root.find("exastencils")) {
        names.insert(names.end(), {"iterations", "residual", "reduction", "timer_*"});
        for (const std::string_view name : {"generate", "make", "run"}) {
            if (const auto stage = block->find(name)) {
                add_declared_metrics(*stage, space, names);
            }
        }
        return names;
    }
    const auto stages = root.find("stages");
    for (const JsonField& stage : stages ? stages->items() : std::vector<JsonField>()) {
        add_declared_metrics(stage, space, names);
    }
    return stages && !stages->items().empty() ? std::optional(names) : std::nullopt;
}

/// One or two, in a list or as the members of one object, each of which may again have a list.
std::vector<Objective> read_objectives(const JsonField& root, const std::optional<Names>& allowed)
{
    const auto field = root.find("objective");
    if (!field) {
        return {{Direction::minimize, MetricFormula("time", "objective", std::nullopt)}};
    }
    constexpr std::string_view k_forms =
        R"(either {"minimize": "time"} or {"maximize": "..."}, or a list of two of these)";
    std::vector<Objective> objectives;
    for (const JsonField& item : field->one_or_more()) {
        if (item.json().as<support::Json::Object>() == nullptr) {
            item.expected(k_forms);
        }
        item.allow_only({"minimize", "maximize", "minimise", "maximise"});
        for (const JsonField& member : item.members()) {
            for (const JsonField& formula : member.one_or_more()) {
                objectives.push_back({member.key().starts_with("min") ? Direction::minimize : Direction::maximize,
                                      MetricFormula(formula.text(), formula.place(), allowed)});
            }
        }
    }
    if (objectives.empty() || objectives.size() > 2) {
        field->expected(k_forms);
    }
    return objectives;
}

Goal read_goal(const JsonField& root, const Space& space)
{
    const Names options = space.option_names();
    const std::optional<Names> measured = measured_names(root, space);
    std::optional<Names> allowed = measured;
    if (allowed) {
        allowed->insert(allowed->end(), options.begin(), options.end());
    }
    const std::vector<Objective> objectives = read_objectives(root, allowed);
    Goal goal{objectives.front(), {}, {}};
    Names read = goal.objective.formula.names();
    if (objectives.size() == 2) {
        goal.second = objectives.back();
        read.insert(read.end(), goal.second->formula.names().begin(), goal.second->formula.names().end());
    }
    for (const JsonField& field : root.list_of("check")) {
        const Names& names = goal.checks.emplace_back(field.text(), field.place(), allowed).names();
        read.insert(read.end(), names.begin(), names.end());
    }
    for (const std::string& name : read) {
        if (support::is_among(name, options)) {
            goal.read_options.push_back(name);
        } else if (!support::is_among(name, goal.needed_metrics)) {
            goal.needed_metrics.push_back(name);
        }
    }
    return goal;
}

std::string read_label(const JsonField& field)
{
    if (support::trim(field.text()).empty()) {
        field.expected("a name that is not empty");
    }
    return field.text();
}

/// Without a metric of that name, `time` is the wall time of the measured stage.
void add_default_time(std::vector<Stage>& stages)
{
    const auto measures_time = [](const Stage& stage) {
        return std::any_of(stage.metrics.begin(), stage.metrics.end(),
                           [](const MetricSource& metric) { return metric.name == "time"; });
    };
    if (!stages.empty() && std::none_of(stages.begin(), stages.end(), measures_time)) {
        stages.back().metrics.push_back({"time", MetricSource::WallTime{}});
    }
}

} // namespace

Problem read_problem(Definition definition)
{
    const JsonField root(definition.document);
    root.allow_only({"name",   "family",      "description", "extends",   "aspects", "parameters",    "derived",
                     "fixed",  "constraints", "baseline",    "objective", "check",   "deterministic", "repetitions",
                     "warmup", "cutoff",      "output",      "confirm",   "reduce",  "stages",        "exastencils",
                     "table",  "$schema",     "units",       "variants",  "variant", "proxy"});
    if (const auto variants = root.find("variants"); variants && !variants->members().empty()) {
        variants->refuse("this stands for several problems; load it from a file, and choose one");
    }
    declared_units(root);
    proxies_of(definition);
    Space space = read_space(root);
    Goal goal = read_goal(root, space);
    Aspects aspects;
    for (const JsonField& aspect : root.members_of("aspects")) {
        if (!aspect.json().is_null()) {
            aspects[aspect.key()] = Value::from_json(aspect).str();
        }
    }
    const auto field = root.find("baseline");
    auto baseline = field ? std::optional(read_configuration(*field, space)) : std::nullopt;
    std::string name = read_label(root.at("name"));
    std::string family = root.find("family") ? read_label(root.at("family")) : name;
    const bool is_deterministic = root.boolean_or("deterministic", root.find("table").has_value());
    const bool reduces = root.boolean_or("reduce", false);
    if (reduces && !baseline) {
        root.at("reduce").refuse(R"(the winner is reduced towards the baseline; give the problem a "baseline")");
    }
    return {std::move(definition), std::move(name),  std::move(family),
            std::move(aspects),    std::move(space), std::move(baseline),
            std::move(goal),       is_deterministic, reduces};
}

Procedure read_procedure(const Problem& problem)
{
    const JsonField root(problem.definition.document);
    const StageReader reader(problem.space.option_names(), problem.definition.folder());
    const auto stages = root.find("stages");
    const auto block = root.find("exastencils");
    const auto table = root.find("table");
    if ((stages ? 1 : 0) + (block ? 1 : 0) + (table ? 1 : 0) > 1) {
        (table ? table : block)
            ->refuse(R"(a problem has only one of "stages", "exastencils" and "table"; remove the )"
                     "others, or set them to null");
    }
    Procedure procedure;
    if (block) {
        procedure = read_exastencils(*block, problem);
    } else if (stages) {
        procedure.stages = reader.stages(*stages);
        add_default_time(procedure.stages);
    } else if (table) {
        procedure.table = reader.path(*table);
    }
    procedure.protocol = read_protocol(problem, procedure);
    return procedure;
}

} // namespace lamarck::problems
