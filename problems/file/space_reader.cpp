#include "problems/file/space_reader.hpp"

#include "problems/values/template.hpp"
#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/core.h>

namespace lamarck::problems {
using support::in_quotes;
using support::Json;
using support::JsonField;
namespace {

/// Up to here, integers and the ranks of a range are exact as doubles.
constexpr double k_largest_bound = 1e15;

/// A range of reals is rounded to 14 digits, which must keep its steps apart.
constexpr double k_finest_step = 1e-12;

Domain read_list(const JsonField& list, const std::optional<JsonField>& ordered)
{
    std::vector<Value> values;
    std::set<std::string> seen;
    for (const JsonField& item : list.items()) {
        const Value value = Value::from_json(item);
        const bool is_exact = value.is_number() && std::abs(value.real()) <= k_largest_bound;
        if (!seen.insert(is_exact ? support::format_real(value.real() + 0.0) : item.json().dump()).second) {
            item.refuse(fmt::format("the value {} is listed twice; remove one (decimals take a point, not a comma)",
                                    item.json().dump()));
        }
        values.push_back(value);
    }
    if (values.empty()) {
        list.refuse("the list is empty; give at least one value");
    }
    const bool are_numbers = std::all_of(values.begin(), values.end(), [](Value value) { return value.is_number(); });
    return Domain::list(std::move(values), ordered ? ordered->boolean() : are_numbers);
}

std::pair<JsonField, JsonField> read_ends(const JsonField& field)
{
    const std::vector<JsonField> ends = field.items();
    if (ends.size() != 2) {
        field.expected("two numbers like [1, 64] (decimals take a point; a step has its own key)");
    }
    if (ends[0].number() > ends[1].number()) {
        field.expected("the lower end first");
    }
    return {ends[0], ends[1]};
}

/// `1e9` is how people write a large integer, so in a range a whole real counts as one.
Value range_number(const JsonField& field, bool is_real_range)
{
    const double number = field.number();
    if (std::abs(number) > k_largest_bound) {
        field.expected("a number from -1e15 to 1e15");
    }
    return is_real_range ? Value(number) : Value(static_cast<std::int64_t>(number));
}

Domain read_range(const JsonField& parameter, bool ordered)
{
    const auto [first, last] = read_ends(parameter.at("range"));
    const auto step = parameter.find("step");
    const auto is_fractional = [](const JsonField& field) { return field.number() != std::floor(field.number()); };
    const bool looks_real = first.json().as<double>() != nullptr && std::abs(first.number()) < 1000;
    const bool ends_like_real = last.json().as<double>() != nullptr && std::abs(last.number()) < 100;
    if (!step && (looks_real || ends_like_real || is_fractional(first) || is_fractional(last))) {
        parameter.at("range").refuse(fmt::format("the range {} of reals has no \"step\"; add one, or write "
                                                 "\"interval\" for any real between the ends",
                                                 parameter.at("range").json().dump()));
    }
    if (step && !(step->number() > 0 && (last.number() - first.number()) / step->number() <= k_largest_bound)) {
        step->expected("a positive step that gives at most 1e15 values");
    }
    const bool is_real = looks_real || is_fractional(first) || is_fractional(last) || (step && is_fractional(*step));
    if (is_real && step->number() < k_finest_step * std::max(std::abs(first.number()), std::abs(last.number()))) {
        step->expected(R"(a step of at least 1e-12 times the larger end (for any real, write "interval"))");
    }
    return Domain::range(range_number(first, is_real), range_number(last, is_real),
                         step ? range_number(*step, is_real) : Value(1), ordered);
}

Domain read_interval(const JsonField& parameter)
{
    const auto [low, high] = read_ends(parameter.at("interval"));
    const auto scale = parameter.find("scale");
    const bool is_log = scale && scale->choice({"linear", "log"}) == 1;
    if (!(low.number() < high.number()) || !std::isfinite(high.number() - low.number())) {
        parameter.at("interval").expected("two different ends (for one value, use \"fixed\")");
    }
    if (is_log && low.number() <= 0) {
        low.expected("a positive lower end on a log scale");
    }
    return Domain::interval(low.number(), high.number(), is_log ? Domain::Scale::logarithmic : Domain::Scale::linear);
}

void refuse_misplaced(const JsonField& parameter, std::string_view key, std::string_view remedy)
{
    if (const auto field = parameter.find(key)) {
        field->refuse(fmt::format("{} has no meaning here; {}", field->json().dump(), remedy));
    }
}

Domain read_domain(const JsonField& parameter)
{
    const auto values = parameter.find("values");
    const bool is_range = parameter.find("range").has_value();
    const bool is_interval = parameter.find("interval").has_value();
    if ((values ? 1 : 0) + (is_range ? 1 : 0) + (is_interval ? 1 : 0) != 1) {
        parameter.expected(R"(exactly one of "values", "range" and "interval")");
    }
    if (!is_range) {
        refuse_misplaced(parameter, "step", "a step goes with \"range\"");
    }
    if (is_interval) {
        refuse_misplaced(parameter, "ordered", "an interval is always ordered, so remove it");
        refuse_misplaced(parameter, "init", R"(use "scale": "log" to favour the small values of an interval)");
        return read_interval(parameter);
    }
    refuse_misplaced(parameter, "scale", "a scale goes with \"interval\"");
    Domain domain = values ? read_list(*values, parameter.find("ordered"))
                           : read_range(parameter, parameter.boolean_or("ordered", true));
    if (const auto init = parameter.find("init"); init && init->choice({"uniform", "pareto"}) == 1) {
        domain.set_start(Domain::Start::pareto);
    }
    return domain;
}

/// The options of all three kinds, in the order of their slots.
class OptionNames {
public:
    void add(const JsonField& option)
    {
        const std::string& name = option.key();
        if (name.empty() || name != support::printable(name) || name.find_first_of("{}*\n") != std::string::npos) {
            option.refuse(fmt::format("{} cannot be a name; leave out braces, stars and line breaks", in_quotes(name)));
        }
        if (name == k_problem_dir || name == k_work_dir || name == "status" || name == "time") {
            option.refuse(fmt::format("the name {} is reserved; choose another", in_quotes(name)));
        }
        if (!m_slots.emplace(name, m_names.size()).second) {
            option.refuse(fmt::format("{} is defined twice; keep it in only one of \"parameters\", \"derived\" and "
                                      "\"fixed\"",
                                      in_quotes(name)));
        }
        m_names.push_back(name);
    }

    Expression read(const JsonField& field) const
    {
        const bool is_scalar = field.json().as<Json::Array>() == nullptr && field.json().as<Json::Object>() == nullptr;
        const bool is_literal = is_scalar && field.json().as<std::string>() == nullptr && !field.json().is_null();
        return {is_literal ? field.json().dump() : field.text(), field.place(),
                [this](const std::string& name) { return slot_of(name); }};
    }

private:
    Slot slot_of(const std::string& name) const
    {
        const auto found = m_slots.find(name);
        if (found == m_slots.end()) {
            throw support::InputError(fmt::format("unknown name {}; {} (a text needs quotes)", in_quotes(name),
                                                  support::suggest(name, m_names)));
        }
        return found->second;
    }

    std::vector<std::string> m_names;
    std::map<std::string, Slot> m_slots;
};

Parameter read_parameter(const JsonField& field, const OptionNames& names)
{
    if (field.json().as<Json::Array>() != nullptr) {
        return {field.key(), read_list(field, std::nullopt), std::nullopt};
    }
    if (field.json().as<Json::Object>() == nullptr) {
        field.expected(R"(a list of values, or an object like {"range": [1, 8]} (a single value goes under "fixed"))");
    }
    field.allow_only({"values", "range", "step", "interval", "scale", "ordered", "init", "when", "virtual"});
    const auto when = field.find("when");
    return {field.key(), read_domain(field), when ? std::optional(names.read(*when)) : std::nullopt,
            field.boolean_or("virtual", false)};
}

std::vector<JsonField> options_in(const JsonField& root, std::string_view section, OptionNames& names)
{
    std::vector<JsonField> options = root.members_of(section);
    std::erase_if(options, [](const JsonField& option) { return option.json().is_null(); });
    for (const JsonField& option : options) {
        names.add(option);
    }
    return options;
}

} // namespace

Space read_space(const JsonField& root)
{
    OptionNames names;
    const std::vector<JsonField> parameters = options_in(root, "parameters", names);
    const std::vector<JsonField> derived = options_in(root, "derived", names);
    const std::vector<JsonField> fixed = options_in(root, "fixed", names);
    if (parameters.empty()) {
        root.at("parameters").expected(R"(at least one parameter, like "unroll": {"values": [1, 2, 4]})");
    }
    SpaceDefinition definition;
    for (const JsonField& field : parameters) {
        definition.parameters.push_back(read_parameter(field, names));
    }
    for (const JsonField& field : derived) {
        definition.derived.push_back({field.key(), names.read(field)});
    }
    for (const JsonField& field : fixed) {
        definition.fixed.set(field.key(), Value::from_json(field));
    }
    for (const JsonField& field : root.list_of("constraints")) {
        definition.constraints.push_back(names.read(field));
    }
    return Space(std::move(definition));
}

Configuration read_configuration(const JsonField& field, const Space& space)
{
    for (const JsonField& member : field.members()) {
        if (!member.json().is_null() && !space.find_parameter(member.key())) {
            member.refuse(fmt::format("{} is no parameter; {}", in_quotes(member.key()),
                                      support::suggest(member.key(), space.parameter_names())));
        }
    }
    Space::Match match = space.match(Assignment::from_json(field));
    if (!match.configuration) {
        field.refuse(match.complaint);
    }
    return std::move(*match.configuration);
}

} // namespace lamarck::problems
