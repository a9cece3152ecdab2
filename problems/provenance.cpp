#include "problems/provenance.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

namespace lamarck::problems {
using support::Json;
namespace {

/// The order of keys is a matter of layout.
Json sorted(Json value)
{
    if (auto* members = value.as<Json::Object>()) {
        std::erase_if(*members, [](const Json::Member& member) { return member.second.is_null(); });
        std::sort(members->begin(), members->end(), [](const auto& a, const auto& b) { return a.first < b.first; });
        for (auto& [key, member] : *members) {
            member = sorted(std::move(member));
        }
    } else if (auto* items = value.as<Json::Array>()) {
        for (Json& item : *items) {
            item = sorted(std::move(item));
        }
    }
    return value;
}

Json part(const Json& document, std::string_view key)
{
    const Json* value = document.find(key);
    return value != nullptr ? *value : Json();
}

/// An empty section means the same as none.
Json section(const Json& document, std::string_view key)
{
    Json value = sorted(part(document, key));
    const auto* members = value.as<Json::Object>();
    return members != nullptr && members->empty() ? Json() : value;
}

Json objective_of(const Objective& objective)
{
    return Json::Array{objective.formula.text(), objective.direction == Direction::minimize};
}

Json checks_of(const Goal& goal)
{
    Json::Array texts;
    for (const MetricFormula& check : goal.checks) {
        texts.emplace_back(check.text());
    }
    return texts;
}

/// Moves the limits out of a stage and into `limits`.
void take_limits(Json* stage, Json::Array& limits)
{
    if (stage == nullptr || stage->as<Json::Object>() == nullptr) {
        return;
    }
    for (const std::string_view key : {"timeout", "memory", "output_limit"}) {
        limits.push_back(part(*stage, key));
        stage->erase(key);
    }
}

struct SplitProcedure {
    Json commands;
    Json::Array limits;
};

SplitProcedure split_procedure(const Json& document)
{
    SplitProcedure result;
    Json stages = part(document, "stages");
    Json block = part(document, "exastencils");
    if (auto* list = stages.as<Json::Array>()) {
        for (Json& stage : *list) {
            take_limits(&stage, result.limits);
        }
    }
    for (const std::string_view name : {"generate", "make", "run"}) {
        take_limits(block.find(name), result.limits);
    }
    result.limits.push_back(part(document, "cutoff"));
    result.commands = Json::Array{std::move(stages), std::move(block), part(document, "table")};
    return result;
}

} // namespace

support::Digest recipe_of(const Problem& problem)
{
    const Json& document = problem.definition.document;
    Json parameters = Json::object();
    for (const Parameter& parameter : problem.space.parameters()) {
        parameters.set(parameter.name, parameter.is_virtual);
    }
    const Json recipe = Json::Array{split_procedure(document).commands,
                                    std::move(parameters),
                                    section(document, "derived"),
                                    section(document, "fixed"),
                                    checks_of(problem.goal),
                                    objective_of(problem.goal.objective),
                                    problem.goal.second ? objective_of(*problem.goal.second) : Json(),
                                    part(document, "output"),
                                    part(document, "output").is_null() || part(document, "output").as<bool>() != nullptr
                                        ? Json()
                                        : part(document, "baseline")};
    return support::digest_of(sorted(recipe).dump());
}

support::Digest limits_of(const Problem& problem)
{
    return support::digest_of(Json(split_procedure(problem.definition.document).limits).dump());
}

std::vector<std::string> differences(const Provenance& recorded, const Provenance& now)
{
    std::vector<std::string> found;
    if (recorded.platform != now.platform) {
        found.push_back(fmt::format("the platform was {} and is now {}", support::in_quotes(recorded.platform),
                                    support::in_quotes(now.platform)));
    }
    if (recorded.recipe != now.recipe) {
        found.emplace_back("the problem's commands, options, checks or objective have changed");
        return found;
    }
    if (!found.empty() && (recorded.inputs.empty() || now.inputs.empty())) {
        // Results from elsewhere have no inputs to compare.
        return found;
    }
    std::map<std::string, const Input*> unmatched;
    for (const Input& input : now.inputs) {
        unmatched.emplace(input.name, &input);
    }
    for (const Input& input : recorded.inputs) {
        const auto current = unmatched.extract(input.name);
        if (!current || current.mapped()->content != input.content) {
            found.push_back(input.name + (current ? " has changed" : " is gone"));
        }
    }
    for (const auto& [name, input] : unmatched) {
        found.push_back(name + " is new");
    }
    return found;
}

Provenance outside_provenance(const Problem& problem)
{
    const auto aspect = problem.aspects.find("platform");
    return {aspect != problem.aspects.end() ? aspect->second : std::string(k_unknown_platform), recipe_of(problem), {}};
}

} // namespace lamarck::problems
