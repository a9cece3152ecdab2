#include "problems/exastencils/starter/space_builder.hpp"

#include "support/error.hpp"
#include "support/formats/json.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::problems {
using support::Json;
namespace {

void include(std::vector<Value>& values, Value own)
{
    if (std::find(values.begin(), values.end(), own) == values.end()) {
        values.push_back(own);
    }
    if (own.is_number()) {
        std::sort(values.begin(), values.end(), [](Value a, Value b) { return a.real() < b.real(); });
    }
}

} // namespace

void Section::add(const std::string& item)
{
    const std::string above = m_comment.empty() ? "" : fmt::format("    // {}\n", m_comment);
    m_items.push_back(fmt::format("{}    {}", above, item));
    m_comment.clear();
}

void Section::add(std::string_view key, const std::string& json)
{
    add(fmt::format("{}: {}", Json(key).dump(), json));
}

std::string Section::text(std::string_view key, std::string_view brackets) const
{
    if (m_items.empty()) {
        return "";
    }
    return fmt::format("  \"{}\": {}\n{}\n  {}", key, brackets.front(), support::join(m_items, ",\n"), brackets.back());
}

bool SpaceBuilder::are_free(const std::vector<std::string>& keys, std::string_view subject)
{
    for (const std::string& key : keys) {
        if (const auto setting = m_user.layers().setting(key); setting && setting->value.is_none()) {
            note(fmt::format("{} is not searched: the layer files give {} several values or a formula, last at {}",
                             subject, key == subject ? "it" : key, setting->place));
            return false;
        }
    }
    return true;
}

bool SpaceBuilder::search(const std::string& key, std::vector<Value> values, const std::string& when)
{
    if (!are_free({key}, key)) {
        return false;
    }
    include(values, m_user.value(key));
    if (values.size() > 1) {
        add_parameter(key, std::move(values), m_user.value(key), when, false);
    }
    return is_defined(key);
}

bool SpaceBuilder::search_flag(const std::string& key, const std::string& when)
{
    return search(key, {Value(false), Value(true)}, when);
}

bool SpaceBuilder::search_interval(const std::string& key, double low, double high)
{
    if (!are_free({key}, key)) {
        return false;
    }
    const double own = m_user.value(key).real();
    const std::string ends = json_list({Value(std::min(low, own)), Value(std::max(high, own))});
    m_parameters.add(key, fmt::format(R"({{"interval": {}}})", ends));
    m_baseline.add(key, Value(own).json().dump());
    m_defined.insert(key);
    return true;
}

void SpaceBuilder::add_parameter(const std::string& name, std::vector<Value> values, Value own, const std::string& when,
                                 bool is_virtual)
{
    include(values, own);
    m_parameters.add(name, fmt::format(R"({{"values": {}{}{}}})", json_list(values),
                                       when.empty() ? "" : R"(, "when": )" + Json(when).dump(),
                                       is_virtual ? R"(, "virtual": true)" : ""));
    m_baseline.add(name, own.json().dump());
    m_defined.insert(name);
}

void SpaceBuilder::derive(const std::string& name, const std::string& formula, std::string reason)
{
    m_derived.comment(std::move(reason));
    m_derived.add(name, Json(formula).dump());
    m_defined.insert(name);
}

void SpaceBuilder::require(const std::string& constraint, std::string reason)
{
    m_constraints.comment(std::move(reason));
    m_constraints.add(Json(constraint).dump());
}

void SpaceBuilder::fix(const std::string& key, Value value, const std::string& reason)
{
    m_fixed.comment(reason);
    m_fixed.add(key, value.json().dump());
    m_fixed_keys.insert(key);
}

std::string SpaceBuilder::term(const std::string& key) const
{
    return is_defined(key) ? key : m_user.value(key).json().dump();
}

std::vector<std::string> SpaceBuilder::finish()
{
    for (const auto& [key, value] : m_user.changes()) {
        if (!is_defined(key) && !m_fixed_keys.contains(key)) {
            fix(key, value, "");
        }
    }
    std::vector<std::string> members{m_parameters.text("parameters"), m_derived.text("derived"), m_fixed.text("fixed"),
                                     m_constraints.text("constraints", "[]"),
                                     "  // Your own configuration.\n" + m_baseline.text("baseline")};
    if (members.front().empty()) {
        throw support::InputError("nothing is left to search:\n  " + support::join(m_notes, "\n  "));
    }
    std::erase(members, "");
    return members;
}

std::string json_list(const std::vector<Value>& values)
{
    std::vector<std::string> texts;
    texts.reserve(values.size());
    for (const Value value : values) {
        texts.push_back(value.json().dump());
    }
    return "[" + support::join(texts, ", ") + "]";
}

std::vector<Value> integers(std::initializer_list<int> numbers)
{
    return {numbers.begin(), numbers.end()};
}

} // namespace lamarck::problems
