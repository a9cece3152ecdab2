#include "server/search_order.hpp"

#include "problems/file/variants.hpp"
#include "support/local_time.hpp"
#include "support/numbers.hpp"

#include <limits>

namespace lamarck::server {
using support::Json;
using support::JsonField;
namespace {

constexpr std::int64_t k_largest_integer = std::numeric_limits<std::int64_t>::max();

std::optional<std::int64_t> integer_at(const JsonField& object, std::string_view key, std::int64_t least,
                                       std::int64_t most)
{
    const auto field = object.find(key);
    return field ? std::optional(field->integer(least, most)) : std::nullopt;
}

template <typename Enumeration>
std::optional<Enumeration> choice_at(const JsonField& object, std::string_view key,
                                     const std::vector<std::string>& names)
{
    const auto field = object.find(key);
    return field ? std::optional(static_cast<Enumeration>(field->choice(names))) : std::nullopt;
}

template <typename Enumeration>
Json choice_json(std::optional<Enumeration> choice, const std::vector<std::string>& names)
{
    return choice ? Json(names[static_cast<std::size_t>(*choice)]) : Json();
}

double duration_from(const JsonField& field)
{
    const auto* text = field.json().as<std::string>();
    const auto seconds = text != nullptr ? support::parse_duration(*text) : field.number();
    if (!seconds || *seconds < 0.001 || *seconds > 1e9) {
        field.expected(R"(a number of seconds, or a duration like "30m" or "8h")");
    }
    return *seconds;
}

std::optional<OrderedValues> values_at(const JsonField& object, std::string_view key)
{
    const auto field = object.find(key);
    if (!field) {
        return std::nullopt;
    }
    return field->json().as<Json::Object>() != nullptr ? OrderedValues(problems::FixedParameters::from_json(*field))
                                                       : OrderedValues(field->text());
}

Json values_json(const std::optional<OrderedValues>& values)
{
    const auto* given = values ? std::get_if<problems::FixedParameters>(&*values) : nullptr;
    return !values ? Json() : given != nullptr ? given->json() : Json(std::get<std::string>(*values));
}

} // namespace

SearchOrder SearchOrder::from_json(const JsonField& object)
{
    SearchOrder order{.resumes = integer_at(object, "resume", 1, k_largest_integer)};
    if (order.resumes) {
        object.allow_only({"resume", "budget", "time", "until", "jobs"});
    } else {
        object.allow_only({"problem", "resume", "fix", "start", "variants", "budget", "time", "until", "jobs", "seed",
                           "populations", "strategy", "topology"});
        order.problem = object.at("problem").text();
        order.fix = values_at(object, "fix");
        order.start = values_at(object, "start");
        for (const JsonField& variant : object.list_of("variants")) {
            order.variants.push_back(problems::parse_aspects(variant.text()));
        }
    }
    order.budget = integer_at(object, "budget", 1, 1'000'000'000);
    if (const auto time = object.find("time")) {
        order.seconds = duration_from(*time);
    }
    if (const auto until = object.find("until")) {
        order.until = support::parse_local_time(until->text(), std::time(nullptr));
        if (!order.until) {
            until->expected(R"(a time like "07:00", "mon 07:00" or "2031-03-30 07:00")");
        }
    }
    order.jobs = integer_at(object, "jobs", 1, 4096);
    order.seed = integer_at(object, "seed", 0, k_largest_integer);
    order.populations = integer_at(object, "populations", 1, 1000);
    order.strategy = choice_at<ga::StrategyKind>(object, "strategy", ga::strategy_names());
    order.topology = choice_at<ga::Topology>(object, "topology", ga::topology_names());
    return order;
}

Json SearchOrder::json() const
{
    Json::Array choices;
    for (const problems::Aspects& variant : variants) {
        choices.emplace_back(problems::spell_aspects(variant));
    }
    Json json = Json::object({{"problem", resumes ? Json() : Json(problem)},
                              {"resume", resumes},
                              {"fix", values_json(fix)},
                              {"start", values_json(start)},
                              {"variants", choices.empty() ? Json() : Json(choices)},
                              {"budget", budget},
                              {"time", seconds},
                              {"until", until ? Json(support::format_universal_time(*until)) : Json()},
                              {"jobs", jobs},
                              {"seed", seed},
                              {"populations", populations},
                              {"strategy", choice_json(strategy, ga::strategy_names())},
                              {"topology", choice_json(topology, ga::topology_names())}});
    std::erase_if(*json.as<Json::Object>(), [](const Json::Member& member) { return member.second.is_null(); });
    return json;
}

std::vector<std::string> SearchOrder::options() const
{
    std::vector<std::string> words;
    const Json settings = json();
    for (const auto& [key, value] : *settings.as<Json::Object>()) {
        if (key == "variants") {
            for (const JsonField& variant : JsonField(value).items()) {
                words.push_back("--variant=" + variant.text());
            }
        } else if (key != "problem" && key != "resume" && key != "fix" && key != "start") {
            words.push_back("--" + key);
            words.push_back(value.as<std::string>() != nullptr ? *value.as<std::string>() : value.dump());
        }
    }
    return words;
}

} // namespace lamarck::server
