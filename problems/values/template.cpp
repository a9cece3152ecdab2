#include "problems/values/template.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::problems {
using support::in_quotes;
namespace {

using Kind = Template::Part::Kind;

/// What stands between the opening brace at the front of `text` and its partner.
std::optional<std::string_view> braced(std::string_view text)
{
    const auto end = text.find_first_of("{}", 1);
    const bool is_closed = text.front() == '{' && end != std::string_view::npos && text[end] == '}';
    return is_closed ? std::optional(text.substr(1, end - 1)) : std::nullopt;
}

Template::Part placeholder(std::string_view inner, const std::vector<std::string>& names)
{
    const bool is_split = inner.ends_with('*');
    const std::string_view name = inner.substr(0, inner.size() - (is_split ? 1 : 0));
    if (!support::is_among(name, names)) {
        throw support::InputError(fmt::format("unknown placeholder {}; {} (literal braces are written {{{{ and }}}})",
                                              in_quotes(fmt::format("{{{}}}", inner)), support::suggest(name, names)));
    }
    return {is_split ? Kind::words : Kind::value, std::string(name)};
}

} // namespace

Template Template::strict(std::string_view text, const std::vector<std::string>& names)
{
    Template result;
    std::string_view rest = text;
    for (auto at = rest.find_first_of("{}"); at != std::string_view::npos; at = rest.find_first_of("{}")) {
        result.add_literal(rest.substr(0, at));
        rest.remove_prefix(at);
        if (rest.starts_with("{{") || rest.starts_with("}}")) {
            result.add_literal(rest.substr(0, 1));
            rest.remove_prefix(2);
        } else if (const auto inner = braced(rest)) {
            result.m_parts.push_back(placeholder(*inner, names));
            rest.remove_prefix(inner->size() + 2);
        } else {
            throw support::InputError(fmt::format("{} has a '{}' without its partner; write a literal brace twice",
                                                  in_quotes(text), rest.front()));
        }
    }
    result.add_literal(rest);
    return result;
}

Template Template::lenient(std::string_view text, const std::vector<std::string>& names)
{
    Template result;
    for (auto at = text.find('{'); at != std::string_view::npos; at = text.find('{')) {
        const auto inner = braced(text.substr(at));
        const bool is_name = inner && support::is_among(*inner, names);
        result.add_literal(text.substr(0, is_name ? at : at + 1));
        if (is_name) {
            result.m_parts.push_back({Kind::value, std::string(*inner)});
        }
        text.remove_prefix(at + (is_name ? inner->size() + 2 : 1));
    }
    result.add_literal(text);
    return result;
}

Template Template::literal(std::string_view text)
{
    return lenient(text, {});
}

bool Template::splits_words() const
{
    return std::any_of(m_parts.begin(), m_parts.end(), [](const Part& part) { return part.kind == Kind::words; });
}

std::optional<std::string> Template::render(const Assignment& values) const
{
    std::string result;
    for (const Part& part : m_parts) {
        if (part.kind == Kind::literal) {
            result += part.text;
        } else if (const Value value = values.get(part.text); !value.is_none()) {
            result += value.str();
        } else {
            return std::nullopt;
        }
    }
    return result;
}

std::vector<std::string> Template::render_arguments(const Assignment& values) const
{
    auto text = render(values);
    if (!text) {
        return {};
    }
    return splits_words() ? support::split_words(*text) : std::vector{std::move(*text)};
}

void Template::add_literal(std::string_view text)
{
    if (text.empty()) {
        return;
    }
    if (m_parts.empty() || m_parts.back().kind != Kind::literal) {
        m_parts.emplace_back();
    }
    m_parts.back().text += text;
}

} // namespace lamarck::problems
