#include "tools/anomalies/json.hpp"

#include <array>

namespace lamarck::tools::anomalies {
using support::Json;
namespace {

Json counts_json(const models::Marks& marks)
{
    return Json::object({{"tasks", std::llround(marks.count)}, {"anomalies", std::llround(marks.marked)}});
}

Json finding_json(std::string_view kind, const Conclusion& words, std::initializer_list<Json::Member> facts = {})
{
    Json::Object members{{"kind", kind}};
    members.insert(members.end(), facts);
    members.insert(members.end(),
                   {{"summary", words.headline}, {"evidence", words.evidence}, {"advice", words.advice}});
    return members;
}

Json cause_json(const Inquiry& inquiry, std::size_t index)
{
    constexpr std::array k_kinds{"resource", "stretch", "warm_up"};
    const Cause& cause = inquiry.causes[index];
    const Contrast& contrast = inquiry.contrasts[index];
    Json::Array resources;
    for (const std::uint32_t resource : cause.resources) {
        resources.emplace_back(inquiry.trace.resources[resource].name);
    }
    return finding_json(k_kinds.at(static_cast<std::size_t>(cause.kind)), conclusion_on_cause(inquiry, index),
                        {{"symptom", cause.symptom == Symptom::anomalies ? "anomalies" : "slowness"},
                         {"resources", resources},
                         {"from", cause.stretch ? Json(cause.stretch->from) : Json()},
                         {"to", cause.stretch ? Json(cause.stretch->to) : Json()},
                         {"gap", cause.gap > 0 ? Json(cause.gap) : Json()},
                         {"inside", counts_json(contrast.inside)},
                         {"outside", counts_json(contrast.outside)},
                         {"slowdown", contrast.slowdown},
                         {"lost", contrast.lost},
                         {"p_corrected", std::exp(cause.log_p)}});
}

Json findings_json(const Inquiry& inquiry)
{
    Json::Array findings;
    for (std::size_t cause = 0; cause < inquiry.causes.size(); ++cause) {
        findings.push_back(cause_json(inquiry, cause));
    }
    for (const Multimodal& found : inquiry.multimodal) {
        const Group& group = inquiry.flags.groups[found.group];
        Json::Array modes;
        for (const models::Mode& mode : found.modes) {
            modes.push_back(Json::object({{"tasks", mode.count}, {"median", mode.median}}));
        }
        findings.push_back(
            finding_json("modes", conclusion_on_modes(inquiry, found),
                         {{"type", inquiry.trace.types[group.type]}, {"resource_kind", group.kind}, {"modes", modes}}));
    }
    if (const auto words = conclusion_on_sizes(inquiry)) {
        findings.push_back(finding_json("sizes", *words));
    }
    if (const auto words = conclusion_on_idleness(inquiry)) {
        findings.push_back(finding_json("idle", *words));
    }
    return findings;
}

Json groups_json(const Inquiry& inquiry)
{
    Json::Array groups;
    for (const Group& group : inquiry.flags.groups) {
        const auto figure = [&](double value) { return group.values.empty() ? Json() : Json(value); };
        const Json work = !group.sizing ? Json()
                                        : Json::object({{"column", inquiry.trace.work_columns.at(group.sizing->column)},
                                                        {"exponent", group.sizing->curve.exponent()},
                                                        {"explained", group.sizing->curve.explained()}});
        groups.push_back(Json::object({{"type", inquiry.trace.types[group.type]},
                                       {"kind", group.kind},
                                       {"tasks", group.tasks.size()},
                                       {"anomalies", group.anomalies},
                                       {"q1", figure(group.summary.q1)},
                                       {"median", figure(group.summary.median)},
                                       {"q3", figure(group.summary.q3)},
                                       {"threshold", figure(group.threshold)},
                                       {"relative", group.is_relative},
                                       {"work", work}}));
    }
    return groups;
}

Json resources_json(const Inquiry& inquiry)
{
    Json::Array resources;
    for (std::size_t index = 0; index < inquiry.loads.size(); ++index) {
        const Load& load = inquiry.loads[index];
        resources.push_back(
            Json::object({{"name", inquiry.trace.resources[index].name},
                          {"kind", inquiry.trace.resources[index].kind},
                          {"tasks", std::llround(load.tasks.count)},
                          {"anomalies", std::llround(load.tasks.marked)},
                          {"p", load.p},
                          {"idle", inquiry.occupancy.idle.empty() ? Json() : Json(inquiry.occupancy.idle[index])}}));
    }
    return resources;
}

Json worst_json(const Inquiry& inquiry, std::size_t count)
{
    const traces::Trace& trace = inquiry.trace;
    Json::Array tasks;
    for (const std::size_t index : inquiry.worst(count)) {
        const traces::Task& task = trace.tasks[index];
        tasks.push_back(Json::object({{"type", trace.types[task.type]},
                                      {"resource", trace.resources[task.resource].name},
                                      {"start", trace.has_times ? Json(task.start) : Json()},
                                      {"duration", task.duration},
                                      {"usual", inquiry.flags.usual_duration(trace, index)},
                                      {trace.is_database() ? "trial" : "line", task.origin}}));
    }
    return tasks;
}

} // namespace

Json json_of(const Inquiry& inquiry, std::size_t worst)
{
    const traces::Trace& trace = inquiry.trace;
    return Json::object({{"tasks", trace.tasks.size()},
                         {"anomalies", inquiry.flags.anomalies},
                         {"format", name_of(trace.format)},
                         {"unit", trace.unit.empty() ? Json() : Json(trace.unit)},
                         {"rule", inquiry.method.rule.text()},
                         {"cut_short", trace.is_cut},
                         {"warnings", Json::array_of(trace.warnings)},
                         {"findings", findings_json(inquiry)},
                         {"groups", groups_json(inquiry)},
                         {"resources", resources_json(inquiry)},
                         {"worst", worst_json(inquiry, worst)}});
}

} // namespace lamarck::tools::anomalies
