#include "problems/values/value.hpp"

#include "support/formats/json_field.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <mutex>
#include <set>

namespace lamarck::problems {
using support::Json;
namespace {

const std::string* intern(std::string_view text)
{
    static std::mutex mutex;
    static std::set<std::string, std::less<>> pool;
    const std::lock_guard lock(mutex);
    const auto found = pool.find(text);
    return found != pool.end() ? &*found : &*pool.emplace(text).first;
}

} // namespace

Value::Value(std::string_view text) : m_type(Type::text), m_bits(std::bit_cast<std::int64_t>(intern(text))) {}

Value Value::from_json(const support::JsonField& field)
{
    const Json& json = field.json();
    if (const auto* flag = json.as<bool>()) {
        return Value(*flag);
    }
    if (const auto* whole = json.as<std::int64_t>()) {
        return Value(*whole);
    }
    if (const auto* real = json.as<double>()) {
        return Value(*real);
    }
    if (json.as<std::string>() == nullptr) {
        field.expected("a number, a text, true or false");
    }
    return Value(field.text());
}

const std::string& Value::text() const
{
    return *std::bit_cast<const std::string*>(m_bits);
}

std::string Value::str() const
{
    switch (m_type) {
    case Type::boolean:
        return truth() ? "true" : "false";
    case Type::integer:
        return std::to_string(integer());
    case Type::real:
        return support::format_real(real());
    case Type::text:
        return text();
    default:
        return "";
    }
}

Json Value::json() const
{
    switch (m_type) {
    case Type::boolean:
        return truth();
    case Type::integer:
        return integer();
    case Type::real:
        return real();
    case Type::text:
        return text();
    default:
        return {};
    }
}

Assignment Assignment::from_json(const support::JsonField& object)
{
    std::vector<Entry> entries;
    for (const support::JsonField& member : object.members()) {
        if (!member.json().is_null()) {
            entries.emplace_back(member.key(), Value::from_json(member));
        }
    }
    return Assignment(std::move(entries));
}

Value Assignment::get(std::string_view name) const
{
    const auto found = std::find_if(begin(), end(), [&](const Entry& entry) { return entry.first == name; });
    return found == end() ? Value() : found->second;
}

void Assignment::set(std::string_view name, Value value)
{
    const auto found =
        std::find_if(m_entries.begin(), m_entries.end(), [&](const Entry& entry) { return entry.first == name; });
    if (found == m_entries.end()) {
        m_entries.emplace_back(name, value);
    } else {
        found->second = value;
    }
}

void Assignment::set_all(const Assignment& other)
{
    for (const auto& [name, value] : other) {
        set(name, value);
    }
}

std::string Assignment::str() const
{
    std::vector<std::string> parts;
    parts.reserve(m_entries.size());
    for (const auto& [name, value] : m_entries) {
        parts.push_back(name + "=" + support::shell_quote(value.str()));
    }
    return support::printable(support::join(parts, " "));
}

Json Assignment::json() const
{
    Json::Object members;
    members.reserve(m_entries.size());
    for (const auto& [name, value] : m_entries) {
        members.emplace_back(name, value.json());
    }
    return members;
}

} // namespace lamarck::problems
