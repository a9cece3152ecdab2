#include "tools/diagnose/rules/diagnosis.hpp"

#include "support/formats/json_field.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <limits>

#include <fmt/core.h>

namespace lamarck::tools::diagnose {
using problems::Assignment;
using support::Json;
using support::JsonField;
namespace {

const std::vector<std::string>& region_kind_names()
{
    static const std::vector<std::string> k_names{"inner_loop", "outer_loop", "routine", "program"};
    return k_names;
}

/// A loop is known by its first line, and anything else by its hottest.
std::size_t line_of(const HotSpot& spot)
{
    const bool is_routine = spot.region.kind == Region::Kind::routine;
    return is_routine && !spot.lines.empty() ? spot.lines.front().line : spot.region.place.first_line;
}

Json place_json(const HotSpot& spot)
{
    const Region& region = spot.region;
    return Json::object({{"kind", region_kind_names()[static_cast<std::size_t>(region.kind)]},
                         {"file", region.place.file.empty() ? Json() : region.place.file},
                         {"line", line_of(spot) == 0 ? Json() : line_of(spot)},
                         {"routine", region.routine.empty() ? Json() : region.routine},
                         {"share", spot.share}});
}

Json spot_json(const HotSpot& spot, const std::vector<RuleOutcome>& outcomes)
{
    Json::Array lines;
    for (const HotLine& line : spot.lines) {
        lines.push_back(Json::object({{"line", line.line}, {"share", line.share}, {"call", line.call}}));
    }
    Json rules = Json::object();
    for (const RuleOutcome& outcome : outcomes) {
        rules.set(outcome.rule, Json::object({{"result", result_names()[static_cast<std::size_t>(outcome.result)]},
                                              {"missing", Json::array_of(outcome.missing)}}));
    }
    Json json = place_json(spot);
    json.set("hot_lines", std::move(lines));
    json.set("remarks", Json::array_of(spot.remarks));
    json.set("metrics", spot.metrics.json());
    json.set("rules", std::move(rules));
    return json;
}

Json finding_json(const Finding& finding, const HotSpot& spot)
{
    Json::Array remedies;
    for (const Remedy& remedy : finding.remedies) {
        Json& json =
            remedies.emplace_back(Json::object({{"kind", remedy_kind_names()[static_cast<std::size_t>(remedy.kind)]}}));
        for (const auto& [key, text] : {std::pair{"name", &remedy.name},
                                        {"text", &remedy.text},
                                        {"declined", &remedy.refusal},
                                        {"patch_file", &remedy.patch_file},
                                        {"patch", &remedy.patch}}) {
            json.set(key, text->empty() ? Json() : *text);
        }
    }
    Json json = place_json(spot);
    json.set("hot_spot", finding.spot);
    json.set("rule", finding.outcome.rule);
    json.set("title", finding.title);
    json.set("condition", finding.outcome.condition);
    json.set("evidence", finding.outcome.evidence.json());
    json.set("thresholds", finding.thresholds.json());
    json.set("explanation", finding.explanation);
    json.set("remedies", std::move(remedies));
    return json;
}

std::size_t read_count(const JsonField& field, std::string_view key)
{
    return field.find(key) ? field.at(key).integer(0, std::numeric_limits<std::int64_t>::max()) : 0;
}

std::vector<std::string> read_texts(const JsonField& field, std::string_view key)
{
    std::vector<std::string> texts;
    for (const JsonField& item : field.list_of(key)) {
        texts.push_back(item.text());
    }
    return texts;
}

HotSpot read_spot(const JsonField& field)
{
    HotSpot spot{{static_cast<Region::Kind>(field.at("kind").choice(region_kind_names())),
                  {field.text_or("file", ""), read_count(field, "line")},
                  field.text_or("routine", "")},
                 field.find("share") ? std::optional(field.at("share").number()) : std::nullopt,
                 Assignment::from_json(field.at("metrics")),
                 {},
                 read_texts(field, "remarks")};
    for (const JsonField& line : field.list_of("hot_lines")) {
        spot.lines.push_back({read_count(line, "line"), line.at("share").number(), line.text_or("call", "")});
    }
    return spot;
}

Finding read_finding(const JsonField& field, std::int64_t spots)
{
    Finding finding{static_cast<std::size_t>(field.at("hot_spot").integer(0, spots - 1)),
                    {field.at("rule").text(), RuleOutcome::Result::fired, field.at("condition").text(),
                     Assignment::from_json(field.at("evidence"))},
                    field.at("title").text(),
                    field.at("explanation").text(),
                    Assignment::from_json(field.at("thresholds"))};
    for (const JsonField& remedy : field.list_of("remedies")) {
        finding.remedies.push_back({static_cast<Remedy::Kind>(remedy.at("kind").choice(remedy_kind_names())),
                                    remedy.text_or("name", ""), remedy.text_or("text", ""),
                                    remedy.text_or("declined", ""), remedy.text_or("patch_file", ""),
                                    remedy.text_or("patch", "")});
    }
    return finding;
}

} // namespace

const std::vector<std::string>& remedy_kind_names()
{
    static const std::vector<std::string> k_names{"rewrite", "setting", "advice"};
    return k_names;
}

std::vector<const Remedy*> Diagnosis::switches() const
{
    std::vector<const Remedy*> all;
    for (const Finding& finding : findings) {
        for (const Remedy& remedy : finding.remedies) {
            if (remedy.is_switch() &&
                std::none_of(all.begin(), all.end(), [&](const Remedy* other) { return other->name == remedy.name; })) {
                all.push_back(&remedy);
            }
        }
    }
    return all;
}

Json Diagnosis::json() const
{
    Json::Array found;
    for (const Finding& finding : findings) {
        found.push_back(finding_json(finding, spots[finding.spot]));
    }
    Json::Array hot;
    for (const HotSpot& spot : spots) {
        hot.push_back(
            spot_json(spot, hot.size() < outcomes.size() ? outcomes[hot.size()] : std::vector<RuleOutcome>()));
    }
    Json rules = Json::object();
    for (const RuleTally& tally : tallies) {
        rules.set(tally.rule, Json::object({{"fired", tally.fired},
                                            {"not_fired", tally.not_fired},
                                            {"not_applicable", tally.not_applicable},
                                            {"missing", Json::array_of(tally.missing)}}));
    }
    Json::Array files;
    for (const SourceState& source : sources) {
        files.push_back(Json::object(
            {{"file", source.name}, {"digest", source.content.hex()}, {"generated", source.is_generated}}));
    }
    return Json::object({{"problem", problem},
                         {"config", configuration.json()},
                         {"samples", samples},
                         {"findings", std::move(found)},
                         {"hot_spots", std::move(hot)},
                         {"rules", std::move(rules)},
                         {"notes", Json::array_of(notes)},
                         {"problem_file", problem_file},
                         {"compilers", Json::array_of(compilers)},
                         {"folder", folder},
                         {"root", root},
                         {"sources", std::move(files)},
                         {"stamp", stamp}});
}

Diagnosis Diagnosis::from_json(const Json& json)
{
    const JsonField field(json);
    Diagnosis diagnosis{.problem = field.at("problem").text(),
                        .configuration = Assignment::from_json(field.at("config")),
                        .samples = read_count(field, "samples"),
                        .notes = read_texts(field, "notes"),
                        .problem_file = field.text_or("problem_file", ""),
                        .compilers = read_texts(field, "compilers"),
                        .folder = field.at("folder").text(),
                        .root = field.at("root").text(),
                        .stamp = field.at("stamp").text()};
    for (const JsonField& spot : field.list_of("hot_spots")) {
        diagnosis.spots.push_back(read_spot(spot));
    }
    if (diagnosis.spots.empty()) {
        field.refuse("the diagnosis lacks its hot spots; diagnose again");
    }
    for (const JsonField& finding : field.list_of("findings")) {
        diagnosis.findings.push_back(read_finding(finding, std::ssize(diagnosis.spots)));
    }
    for (const JsonField& rule : field.members_of("rules")) {
        diagnosis.tallies.push_back({rule.key(), read_count(rule, "fired"), read_count(rule, "not_fired"),
                                     read_count(rule, "not_applicable"), read_texts(rule, "missing")});
    }
    for (const JsonField& source : field.list_of("sources")) {
        diagnosis.sources.push_back({source.at("file").text(),
                                     support::Digest::from_hex(source.at("digest").text()).value_or(support::Digest()),
                                     source.boolean_or("generated", false)});
    }
    return diagnosis;
}

std::string describe_run(const Diagnosis& diagnosis)
{
    const Assignment& totals = diagnosis.spots.front().metrics;
    std::string text =
        fmt::format("{} of wall time, {} of CPU time", support::format_duration(totals.get("wall_time").real()),
                    support::format_duration(totals.get("cpu_time").real()));
    if (diagnosis.samples > 0) {
        const std::int64_t processes = totals.get("processes").integer();
        text += fmt::format(", {}{}, {} samples", support::count_of(totals.get("threads").integer(), "busy thread"),
                            processes > 1 ? fmt::format(" in {} processes", processes) : "",
                            support::with_separators(diagnosis.samples));
    }
    return text;
}

std::string place_of(const HotSpot& spot)
{
    const std::string line = line_of(spot) == 0 ? "" : fmt::format(":{}", line_of(spot));
    return spot.region.kind == Region::Kind::program ? "the whole program" : spot.region.place.file + line;
}

std::string describe_region(const HotSpot& spot)
{
    const Region& region = spot.region;
    const std::string loop = region.kind == Region::Kind::inner_loop   ? "inner loop "
                             : region.kind == Region::Kind::outer_loop ? "outer loop "
                                                                       : "";
    return region.routine.empty() ? std::string(support::trim(loop)) : loop + "in " + region.routine;
}

std::string describe_lines(const HotSpot& spot)
{
    std::vector<std::string> parts;
    parts.reserve(spot.lines.size());
    for (const HotLine& line : spot.lines) {
        parts.push_back(
            fmt::format("line {} ({}{})", line.line, percent(line.share), line.call.empty() ? "" : " in " + line.call));
    }
    return support::join(parts, ", ");
}

std::string describe_metrics(const Assignment& metrics)
{
    std::vector<std::string> parts;
    for (const auto& [name, value] : metrics) {
        const bool is_real = value.type() == problems::Value::Type::real;
        parts.push_back(name + " = " +
                        (is_real ? fmt::format("{}", support::round_to_digits(value.real(), 3)) : value.str()));
    }
    return support::join(parts, ", ");
}

std::string percent(std::optional<double> share)
{
    return share ? fmt::format("{:.{}f} %", 100 * *share, *share < 0.0995 ? 1 : 0) : "";
}

} // namespace lamarck::tools::diagnose
