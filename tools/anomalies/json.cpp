#include "tools/anomalies/json.hpp"

#include <array>

namespace lamarck::tools::anomalies {
using support::Json;
namespace {

Json counts_json(const models::Marks& marks)
{
    return Json::object({{"tasks", std::llround(marks.count)}, {"anomalies", std::llround(marks.marked)}});
}

Json finding_json(std::string_view kind, const Finding& finding, std::initializer_list<Json::Member> facts = {})
{
    Json::Object members{{"kind", kind}};
    members.insert(members.end(), facts);
    members.insert(members.end(),
                   {{"summary", finding.headline}, {"evidence", finding.evidence}, {"advice", finding.advice}});
    return members;
}

Json cause_json(const AnomalyReport& report, std::size_t index)
{
    constexpr std::array k_kinds{"resource", "stretch", "warm_up"};
    const Cause& cause = report.causes[index];
    const Contrast& contrast = report.contrasts[index];
    Json::Array resources;
    for (const std::uint32_t resource : cause.resources) {
        resources.emplace_back(report.trace.resources[resource].name);
    }
    return finding_json(k_kinds.at(static_cast<std::size_t>(cause.kind)), finding_on_cause(report, index),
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

Json findings_json(const AnomalyReport& report)
{
    Json::Array findings;
    for (std::size_t cause = 0; cause < report.causes.size(); ++cause) {
        findings.push_back(cause_json(report, cause));
    }
    for (const Multimodal& found : report.multimodal) {
        const Group& group = report.flags.groups[found.group];
        Json::Array modes;
        for (const models::Mode& mode : found.modes) {
            modes.push_back(Json::object({{"tasks", mode.count}, {"median", mode.median}}));
        }
        findings.push_back(
            finding_json("modes", finding_on_modes(report, found),
                         {{"type", report.trace.types[group.type]}, {"resource_kind", group.kind}, {"modes", modes}}));
    }
    if (const auto finding = finding_on_sizes(report)) {
        findings.push_back(finding_json("sizes", *finding));
    }
    if (const auto finding = finding_on_idleness(report)) {
        findings.push_back(finding_json("idle", *finding));
    }
    return findings;
}

Json groups_json(const AnomalyReport& report)
{
    Json::Array groups;
    for (const Group& group : report.flags.groups) {
        const auto figure = [&](double value) { return group.values.empty() ? Json() : Json(value); };
        const Json work = !group.size_model
                              ? Json()
                              : Json::object({{"column", report.trace.work_columns.at(group.size_model->column)},
                                              {"exponent", group.size_model->curve.exponent()},
                                              {"explained", group.size_model->curve.explained()}});
        groups.push_back(Json::object({{"type", report.trace.types[group.type]},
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

Json resources_json(const AnomalyReport& report)
{
    Json::Array resources;
    for (std::size_t index = 0; index < report.resource_counts.size(); ++index) {
        const ResourceCounts& counts = report.resource_counts[index];
        resources.push_back(
            Json::object({{"name", report.trace.resources[index].name},
                          {"kind", report.trace.resources[index].kind},
                          {"tasks", std::llround(counts.tasks.count)},
                          {"anomalies", std::llround(counts.tasks.marked)},
                          {"p", counts.p},
                          {"idle", report.occupancy.idle.empty() ? Json() : Json(report.occupancy.idle[index])}}));
    }
    return resources;
}

Json worst_json(const AnomalyReport& report, std::size_t count)
{
    const traces::Trace& trace = report.trace;
    Json::Array tasks;
    for (const std::size_t index : report.worst(count)) {
        const traces::Task& task = trace.tasks[index];
        tasks.push_back(Json::object({{"type", trace.types[task.type]},
                                      {"resource", trace.resources[task.resource].name},
                                      {"start", trace.has_times ? Json(task.start) : Json()},
                                      {"duration", task.duration},
                                      {"usual", report.flags.usual_duration(trace, index)},
                                      {trace.is_database() ? "trial" : "line", task.origin}}));
    }
    return tasks;
}

} // namespace

Json json_of(const AnomalyReport& report, std::size_t worst)
{
    const traces::Trace& trace = report.trace;
    return Json::object({{"tasks", trace.tasks.size()},
                         {"anomalies", report.flags.anomalies},
                         {"format", name_of(trace.format)},
                         {"unit", trace.unit.empty() ? Json() : Json(trace.unit)},
                         {"rule", report.method.rule.text()},
                         {"cut_short", trace.is_cut},
                         {"warnings", Json::array_of(trace.warnings)},
                         {"findings", findings_json(report)},
                         {"groups", groups_json(report)},
                         {"resources", resources_json(report)},
                         {"worst", worst_json(report, worst)}});
}

} // namespace lamarck::tools::anomalies
