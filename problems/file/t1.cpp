#include "problems/file/t1.hpp"

#include "problems/file/headings.hpp"
#include "problems/file/problem_file.hpp"
#include "problems/file/python_values.hpp"
#include "problems/file/space_reader.hpp"
#include "support/formats/json_field.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

namespace lamarck::problems {
using support::Json;
using support::JsonField;
namespace {

enum class T1Type { integer, natural, real, boolean, text };

/// Nothing if the value is not of that type.
std::optional<Value> as_type(Value value, T1Type type)
{
    if (value.is_none() || value.is_text()) {
        return value.is_text() && type == T1Type::text ? std::optional(value) : std::nullopt;
    }
    const double number = value.real();
    switch (type) {
    case T1Type::text:
        return value;
    case T1Type::real:
        return Value(number);
    case T1Type::boolean:
        return number == 0 || number == 1 ? std::optional(Value(number == 1)) : std::nullopt;
    default:
        const Value whole = value.is_number() ? whole_if_possible(value) : Value(value.integer());
        const bool fits = whole.type() == Value::Type::integer && (type == T1Type::integer || number >= 0);
        return fits ? std::optional(whole) : std::nullopt;
    }
}

std::vector<Value> listed_values(const JsonField& field, ValueLists& lists)
{
    if (field.json().as<Json::Array>() == nullptr) {
        return lists.evaluate(field.text(), field.place());
    }
    const std::vector<JsonField> items = field.items();
    std::vector<Value> values(items.size());
    std::transform(items.begin(), items.end(), values.begin(), Value::from_json);
    return values;
}

/// Without repeats, which concatenated ranges often have.
std::vector<Value> typed_values(const JsonField& parameter, ValueLists& lists)
{
    const JsonField type_field = parameter.at("Type");
    auto type = static_cast<T1Type>(type_field.choice({"int", "uint", "float", "bool", "string"}));
    const JsonField field = parameter.at("Values");
    std::vector<Value> values;
    std::set<std::pair<Value::Type, std::int64_t>> seen;
    const std::vector<Value> all = listed_values(field, lists);
    // Kernel Tuner takes the values as they stand, so published files call some lists of reals `int`.
    const auto is_fraction = [](Value value) { return whole_if_possible(value).type() == Value::Type::real; };
    if (type <= T1Type::natural && std::any_of(all.begin(), all.end(), is_fraction)) {
        type = T1Type::real;
    }
    for (const Value listed : all) {
        const auto value = as_type(listed, type);
        if (!value) {
            field.refuse(fmt::format("{} is not of the type {}; change the value or the \"Type\"",
                                     listed.is_none() ? "None" : support::printable(listed.json().dump()),
                                     type_field.text()));
        }
        if (const Value key = whole_if_possible(*value); seen.emplace(key.type(), key.integer()).second) {
            values.push_back(*value);
        }
    }
    if (values.empty()) {
        field.refuse(support::in_quotes(field.json().dump()) + " gives no value; give at least one");
    }
    return values;
}

Json domain_json(const std::vector<Value>& values)
{
    constexpr std::size_t k_longest_plain_list = 8;
    const auto is_small = [](Value v) { return v.type() == Value::Type::integer && std::abs(v.real()) < 1e15; };
    if (values.size() > k_longest_plain_list && std::all_of(values.begin(), values.end(), is_small)) {
        const std::int64_t step = values[1].integer() - values[0].integer();
        const auto is_uneven = [&](Value a, Value b) { return b.integer() - a.integer() != step; };
        if (step > 0 && std::adjacent_find(values.begin(), values.end(), is_uneven) == values.end()) {
            return Json::object({{"range", Json::Array{values.front().json(), values.back().json()}}, {"step", step}});
        }
    }
    Json::Array list;
    std::transform(values.begin(), values.end(), std::back_inserter(list), [](Value value) { return value.json(); });
    return Json::object({{"values", std::move(list)}});
}

/// A constant needs no default, and real files give some of them a wrong one.
Value default_of(const JsonField& parameter, const std::vector<Value>& values)
{
    const std::vector<JsonField> given = parameter.list_of("Default");
    if (values.size() == 1 || given.size() != 1 || given.front().json().as<Json::Array>() != nullptr) {
        return values.size() == 1 ? values.front() : Value();
    }
    const Value wanted = Value::from_json(given.front());
    const auto found = std::find_if(values.begin(), values.end(), [&](Value value) {
        if (value.is_text() || wanted.is_text()) {
            return value == wanted || (!value.is_text() && value.str() == support::to_lower(wanted.text()));
        }
        return value.real() == wanted.real();
    });
    return found == values.end() ? Value() : *found;
}

std::string text_in(const JsonField& root, std::string_view section, std::string_view key)
{
    const auto part = root.find(section);
    return part ? std::string(support::trim(part->text_or(key, ""))) : "";
}

Json labels_of(const JsonField& root)
{
    Json problem = Json::object();
    problem.set_origin(root.json().origin());
    if (const std::string name = text_in(root, "General", "BenchmarkName"); !name.empty()) {
        problem.set("name", name);
    }
    if (const std::string kernel = text_in(root, "KernelSpecification", "KernelName"); !kernel.empty()) {
        problem.set("family", kernel);
    }
    if (const std::string unit = text_in(root, "General", "TimeUnit"); !unit.empty()) {
        problem.set("units", Json::object({{"time", support::unit_symbol(unit)}}));
    }
    return problem;
}

} // namespace

bool is_t1(const Json& document)
{
    return document.find("ConfigurationSpace") != nullptr;
}

Json problem_from_t1(const Json& document)
{
    const JsonField root(document);
    const JsonField space = root.at("ConfigurationSpace");
    const JsonField listed = space.at("TuningParameters");
    if (const auto* items = listed.json().as<Json::Array>(); items != nullptr && items->size() > k_max_options) {
        listed.refuse(fmt::format("more than the limit of {} parameters; split the problem", k_max_options));
    }
    Json parameters = Json::Object();
    parameters.set_origin(listed.json().origin());
    Assignment defaults;
    ValueLists lists;
    for (const JsonField& parameter : listed.items()) {
        const std::string name(support::trim(parameter.at("Name").text()));
        const std::vector<Value> values = typed_values(parameter, lists);
        Json domain = domain_json(values);
        if (const Json* earlier = parameters.find(name); earlier != nullptr && earlier->dump() != domain.dump()) {
            parameter.at("Name").refuse(support::in_quotes(name) +
                                        " is defined twice, with other values; remove or rename one");
        }
        domain.set_origin(parameter.json().origin());
        parameters.set(name, std::move(domain));
        defaults.set(name, default_of(parameter, values));
    }
    Json problem = labels_of(root);
    problem.set("parameters", std::move(parameters));
    // A condition's own list of parameters is often incomplete, so only its expression counts.
    Json::Array constraints;
    for (const JsonField& condition : space.list_of("Conditions")) {
        const JsonField expression = condition.at("Expression");
        constraints.emplace_back(expression.text()).set_origin(expression.json().origin());
    }
    problem.set("constraints", std::move(constraints));
    if (read_space(JsonField(problem)).match(defaults).configuration) {
        problem.set("baseline", defaults.json());
    }
    return problem;
}

} // namespace lamarck::problems
