#include "problems/exastencils/knowledge_file.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::problems {
using support::contains;
namespace {

constexpr double k_largest_integer = 2147483647;

[[noreturn]] void refuse_value(const std::string& name, Value value, std::string_view reason)
{
    throw support::InputError(fmt::format("{} = {} cannot be written to a .knowledge file: {}",
                                          support::in_quotes(name), support::in_quotes(value.str()), reason));
}

std::string spell(const std::string& name, Value value)
{
    if (value.type() == Value::Type::integer && std::abs(value.real()) > k_largest_integer) {
        refuse_value(name, value, "the generator's integers have 32 bits; narrow the values");
    }
    if (value.is_none() || (value.is_number() && !std::isfinite(value.real()))) {
        refuse_value(name, value, "its grammar has only finite numbers, texts, true and false; give one of those");
    }
    if (!value.is_text()) {
        return value.str();
    }
    const std::string& text = value.text();
    if ((contains(text, "\"") && contains(text, "'")) || text.find_first_of("\r\n") != std::string::npos) {
        refuse_value(name, value, "its strings have no escapes; use one kind of quote and no line break");
    }
    const char quote = contains(text, "\"") ? '\'' : '"';
    return quote + text + quote;
}

bool is_key(std::string_view name)
{
    const auto is_part = [](char c) { return support::is_name_part(c) && static_cast<unsigned char>(c) < 0x80; };
    return !name.empty() && !support::is_digit(name.front()) && std::all_of(name.begin(), name.end(), is_part) &&
           name != "import" && name != "true" && name != "false";
}

std::string spell(const KnowledgeFile::Entry& entry)
{
    if (!is_key(entry.name)) {
        throw support::InputError(fmt::format("{} cannot be a key of a .knowledge file; use ASCII letters, digits and "
                                              "underscores, or make the parameter virtual",
                                              support::in_quotes(entry.name)));
    }
    std::vector<std::string> values;
    values.reserve(entry.values.size());
    for (const Value value : entry.values) {
        values.push_back(spell(entry.name, value));
    }
    const std::string joined = support::join(values, ", ");
    return fmt::format("{} {} {}\n", entry.name, entry.appends ? "+=" : "=",
                       entry.is_list ? "{ " + joined + " }" : joined);
}

} // namespace

const KnowledgeFile::Entry* KnowledgeFile::find(std::string_view name) const
{
    const auto found = std::find_if(m_entries.begin(), m_entries.end(), [&](const Entry& e) { return e.name == name; });
    return found == m_entries.end() ? nullptr : &*found;
}

Value KnowledgeFile::get(std::string_view name) const
{
    const Entry* entry = find(name);
    return entry == nullptr || entry->is_list ? Value() : entry->values.front();
}

Assignment KnowledgeFile::scalars() const
{
    std::vector<Assignment::Entry> values;
    for (const Entry& entry : m_entries) {
        if (!entry.is_list) {
            values.emplace_back(entry.name, entry.values.front());
        }
    }
    return Assignment(std::move(values));
}

void KnowledgeFile::set(std::string_view name, Value value)
{
    if (get(name).type() == Value::Type::integer && value.type() == Value::Type::real &&
        value.real() == std::floor(value.real()) && std::abs(value.real()) <= k_largest_integer) {
        value = Value(static_cast<std::int64_t>(value.real()));
    }
    set(Entry{std::string(name), {value}});
}

void KnowledgeFile::set(Entry entry)
{
    const auto old =
        std::find_if(m_entries.begin(), m_entries.end(), [&](const Entry& e) { return e.name == entry.name; });
    if (old == m_entries.end()) {
        m_entries.push_back(std::move(entry));
    } else if (entry.appends) {
        old->values.insert(old->values.end(), entry.values.begin(), entry.values.end());
        old->is_list = true;
    } else {
        *old = std::move(entry);
    }
}

void KnowledgeFile::erase(std::string_view name)
{
    std::erase_if(m_entries, [&](const Entry& entry) { return entry.name == name; });
}

std::string KnowledgeFile::text() const
{
    std::string text;
    for (const Entry& entry : m_entries) {
        text += spell(entry);
    }
    return text;
}

} // namespace lamarck::problems
