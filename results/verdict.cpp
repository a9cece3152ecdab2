#include "results/verdict.hpp"

#include "support/formats/json_field.hpp"

#include <limits>

namespace lamarck::results {
using support::Json;
using support::JsonField;
namespace {

Json interval_to_json(const models::Interval& interval)
{
    return Json::object({{"estimate", interval.estimate}, {"low", interval.low}, {"high", interval.high}});
}

models::Interval interval_from(const JsonField& field)
{
    const auto high = field.find("high");
    return {field.at("estimate").number(), field.at("low").number(),
            high ? high->number() : std::numeric_limits<double>::infinity()};
}

Json entrant_json(const Verdict::Entrant& entrant)
{
    const auto& speedup = entrant.speedup;
    return Json::object({{"trial", entrant.trial ? Json(static_cast<std::int64_t>(*entrant.trial)) : Json()},
                         {"costs", Json::array_of(entrant.costs)},
                         {"failed", entrant.has_failed},
                         {"speedup", speedup ? interval_to_json(*speedup) : Json()},
                         {"beats_reference", entrant.beats_reference},
                         {"tied", entrant.is_tied}});
}

Verdict::Entrant entrant_from(const JsonField& field)
{
    Verdict::Entrant entrant{.has_failed = field.at("failed").boolean(),
                             .beats_reference = field.at("beats_reference").boolean(),
                             .is_tied = field.at("tied").boolean()};
    if (const auto trial = field.find("trial")) {
        entrant.trial = TrialKey{trial->integer(1, std::numeric_limits<std::int64_t>::max())};
    }
    for (const JsonField& cost : field.at("costs").items()) {
        entrant.costs.push_back(cost.number());
    }
    if (const auto speedup = field.find("speedup")) {
        entrant.speedup = interval_from(*speedup);
    }
    return entrant;
}

} // namespace

Json Verdict::json() const
{
    Json::Array list;
    for (const Entrant& entrant : entrants) {
        list.push_back(entrant_json(entrant));
    }
    Json json = Json::object({{"entrants", std::move(list)}, {"reference", reference}, {"winner", winner}});
    Json::Object gains;
    for (const auto& [parameter, gain] : contributions) {
        gains.emplace_back(parameter, interval_to_json(gain));
    }
    if (!gains.empty()) {
        json.set("contributions", std::move(gains));
    }
    return json;
}

Verdict Verdict::from_json(const Json& json)
{
    const JsonField root(json);
    Verdict verdict;
    for (const JsonField& item : root.at("entrants").items()) {
        verdict.entrants.push_back(entrant_from(item));
    }
    const auto position = [&](std::string_view key) {
        const auto field = root.find(key);
        return field ? std::optional<std::size_t>(field->integer(0, std::ssize(verdict.entrants) - 1)) : std::nullopt;
    };
    verdict.reference = position("reference");
    verdict.winner = position("winner");
    for (const JsonField& member : root.members_of("contributions")) {
        verdict.contributions.push_back({member.key(), interval_from(member)});
    }
    return verdict;
}

} // namespace lamarck::results
