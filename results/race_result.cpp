#include "results/race_result.hpp"

#include "support/formats/json_field.hpp"

#include <limits>

namespace lamarck::results {
using support::Json;
using support::JsonField;
namespace {

models::Interval interval_from(const JsonField& field)
{
    const auto high = field.find("high");
    return {field.at("estimate").number(), field.at("low").number(),
            high ? high->number() : std::numeric_limits<double>::infinity()};
}

Json candidate_json(const RaceResult::Candidate& candidate)
{
    const auto& speedup = candidate.speedup;
    return Json::object({{"trial", candidate.trial ? Json(static_cast<std::int64_t>(*candidate.trial)) : Json()},
                         {"costs", Json::array_of(candidate.costs)},
                         {"failed", candidate.has_failed},
                         {"speedup", speedup ? interval_to_json(*speedup) : Json()},
                         {"beats_reference", candidate.beats_reference},
                         {"tied", candidate.is_tied}});
}

RaceResult::Candidate candidate_from(const JsonField& field)
{
    RaceResult::Candidate candidate{.has_failed = field.at("failed").boolean(),
                                    .beats_reference = field.at("beats_reference").boolean(),
                                    .is_tied = field.at("tied").boolean()};
    if (const auto trial = field.find("trial")) {
        candidate.trial = TrialKey{trial->integer(1, std::numeric_limits<std::int64_t>::max())};
    }
    for (const JsonField& cost : field.at("costs").items()) {
        candidate.costs.push_back(cost.number());
    }
    if (const auto speedup = field.find("speedup")) {
        candidate.speedup = interval_from(*speedup);
    }
    return candidate;
}

} // namespace

Json interval_to_json(const models::Interval& interval)
{
    return Json::object({{"estimate", interval.estimate}, {"low", interval.low}, {"high", interval.high}});
}

Json RaceResult::json() const
{
    Json::Array list;
    for (const Candidate& candidate : candidates) {
        list.push_back(candidate_json(candidate));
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

RaceResult RaceResult::from_json(const Json& json)
{
    const JsonField root(json);
    RaceResult race;
    for (const JsonField& item : root.at("entrants").items()) {
        race.candidates.push_back(candidate_from(item));
    }
    const auto position = [&](std::string_view key) {
        const auto field = root.find(key);
        return field ? std::optional<std::size_t>(field->integer(0, std::ssize(race.candidates) - 1)) : std::nullopt;
    };
    race.reference = position("reference");
    race.winner = position("winner");
    for (const JsonField& member : root.members_of("contributions")) {
        race.contributions.push_back({member.key(), interval_from(member)});
    }
    return race;
}

} // namespace lamarck::results
