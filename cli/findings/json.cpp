#include "cli/findings/json.hpp"
#include "results/race_result.hpp"

#include <algorithm>

namespace lamarck::cli {
using analysis::Effects;
using analysis::Level;
using support::Json;
namespace {

/// A value as it is, a band by its ends, and null for the rarest values of an unordered domain.
Json level_json(const Level& level)
{
    if (level.kind == Level::Kind::band) {
        return Json::object({{"from", level.low.json()}, {"to", level.high.json()}, {"best", level.value.json()}});
    }
    return level.kind == Level::Kind::value ? level.value.json() : Json();
}

Json change_json(const analysis::Change& change)
{
    Json json = results::interval_to_json(change.interval);
    json.set("stability", change.stability);
    json.set("supported", change.is_supported);
    return json;
}

Json parameter_effect_json(const analysis::ParameterEffect& effect, const problems::Space& space)
{
    Json::Array values;
    for (const analysis::LevelEffect& level : effect.levels) {
        values.push_back(
            Json::object({{"value", level_json(level.level)},
                          {"trials", level.trials},
                          {"failures", level.failures},
                          {"effect", level.change ? change_json(*level.change) : Json()},
                          {"against", level.change ? level_json(effect.levels[level.against].level) : Json()}}));
    }
    return Json::object({{"name", effect.name},
                         {"influence", name_of(effect.influence)},
                         {"best", effect.best ? level_json(effect.levels[*effect.best].level) : Json()},
                         {"size", effect.worst ? Json(effect.size) : Json()},
                         {"bound", effect.bound},
                         {"stability", effect.stability},
                         {"rival", effect.rival ? Json(space.parameters()[*effect.rival].name) : Json()},
                         {"inactive", effect.inactive},
                         {"pinned", effect.fixed},
                         {"values", std::move(values)}});
}

Json interaction_json(const analysis::Interaction& interaction)
{
    const auto move = [](const analysis::Interaction::Move& one) {
        return Json::object({{"name", one.name}, {"from", level_json(one.from)}, {"to", level_json(one.to)}});
    };
    return Json::object({{"first", move(interaction.first)},
                         {"second", move(interaction.second)},
                         {"effect", change_json(interaction.change)}});
}

Json failure_rule_json(const analysis::FailureRule& failure_rule)
{
    Json assignments = Json::object();
    for (const analysis::FailureRule::Part& part : failure_rule.parts) {
        assignments.set(part.name, level_json(part.level));
    }
    return Json::object({{"assignments", std::move(assignments)},
                         {"trials", failure_rule.trials},
                         {"failures", failure_rule.failures},
                         {"other_trials", failure_rule.other_trials},
                         {"other_failures", failure_rule.other_failures},
                         {"status", name_of(failure_rule.status)}});
}

Json method_json(const Effects& effects)
{
    return Json::object({{"resampling", name_of(effects.resampling)},
                         {"units", effects.units},
                         {"modelled", effects.modelled},
                         {"explained", effects.explained},
                         {"relative", effects.is_relative},
                         {"tolerance", effects.tolerance}});
}

Json threshold_json(const analysis::Relevance& relevance, const problems::Goal& goal)
{
    const auto& threshold = relevance.threshold;
    return threshold ? Json::object({{"value", goal.cost_of(threshold->cost)}, {"trials", threshold->trials}}) : Json();
}

template <typename Item, typename Convert>
Json json_list(const std::vector<Item>& items, Convert convert)
{
    Json::Array list(items.size());
    std::transform(items.begin(), items.end(), list.begin(), convert);
    return list;
}

} // namespace

Json scores_json(const analysis::Relevance& relevance)
{
    return json_list(relevance.scores, [&](const analysis::Score& score) {
        return Json::object({{"name", score.name},
                             {"value", score.value.json()},
                             {"points", score.points},
                             {"class", relevance.class_of(score)},
                             {"constant", score.is_constant},
                             {"supported", score.is_supported}});
    });
}

Json findings_json(const results::Selection& selection, const analysis::Findings& findings)
{
    const problems::Problem& problem = selection.problem;
    const Effects effects = findings.effects.value_or(Effects());
    Json published = scores_json(findings.published);
    for (Json& score : *published.as<Json::Array>()) {
        score.erase("supported");
    }
    const auto parameter_json = [&](const auto& effect) { return parameter_effect_json(effect, problem.space); };
    return Json::object({{"problem", selection.revision.name},
                         {"platform", selection.revision.provenance.platform},
                         {"objective", problem.goal.objective.formula.text()},
                         {"trials", findings.trials},
                         {"working", findings.working},
                         {"shortage", findings.relevance.shortage},
                         {"classes", findings.relevance.classes},
                         {"threshold", threshold_json(findings.relevance, problem.goal)},
                         {"relevance", scores_json(findings.relevance)},
                         {"published", Json::object({{"threshold", threshold_json(findings.published, problem.goal)},
                                                     {"relevance", std::move(published)}})},
                         {"method", findings.effects ? method_json(effects) : Json()},
                         {"parameters", json_list(effects.parameters, parameter_json)},
                         {"interactions", json_list(effects.interactions, interaction_json)},
                         {"failures", json_list(findings.failure_rules, failure_rule_json)}});
}

Json verification_json(const search::Verification& verification)
{
    const auto test_json = [](const search::Verification::Test& test) {
        return Json::object({{"name", test.variant.name},
                             {"value", test.variant.value.json()},
                             {"replacement", test.variant.replacement.json()},
                             {"config", test.variant.values ? test.variant.values->json() : Json()},
                             {"result", name_of(test.result.conclusion)},
                             {"effect", test.result.change ? results::interval_to_json(*test.result.change) : Json()},
                             {"relative", test.result.is_relative},
                             {"message", test.last.message}});
    };
    return Json::object({{"config", verification.best.json()},
                         {"runs", verification.runs},
                         {"tests", json_list(verification.tests, test_json)}});
}

} // namespace lamarck::cli
