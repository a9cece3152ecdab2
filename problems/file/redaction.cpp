#include "problems/file/redaction.hpp"

#include "problems/file/problem_file.hpp"
#include "problems/file/variants.hpp"
#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/pattern.hpp"
#include "support/secrets.hpp"
#include "support/text.hpp"

#include <array>

#include <fmt/core.h>

namespace lamarck::problems {
using support::Json;
namespace {

constexpr std::string_view k_redaction_mark = " (redacted)";
constexpr std::array<std::string_view, 4> k_redacted_sections{"stages", "exastencils", "fixed", "description"};

/// Such as `API_TOKEN=x` and `--password='x'` in a command, unless the value is computed or is a short number.
void collect_assignments(std::string_view text, std::vector<std::string>& variables)
{
    constexpr std::size_t k_longest_value = 8192;
    constexpr std::size_t k_longest_count = 7;
    static const support::Pattern k_name(R"(\b[A-Za-z][\w-]{0,63}(?==))");
    static const support::Pattern k_value(R"x(\A(?|'([^'{]*)'|"([^"{$`]*)"|([^\s'";&|(){$`]++)(?![{$`])))x");
    for (const std::string_view name : k_name.find_all(text)) {
        if (support::names_a_secret(name)) {
            const std::size_t start = static_cast<std::size_t>(name.data() - text.data()) + name.size() + 1;
            for (const std::string_view value : k_value.find_all(text.substr(start, k_longest_value))) {
                if (value.size() > k_longest_count || !support::parse_real(value)) {
                    variables.push_back(fmt::format("{}={}", name, value));
                }
            }
        }
    }
}

void collect_variables(const Json& value, std::string_view key, std::vector<std::string>& variables)
{
    if (const auto* text = value.as<std::string>()) {
        collect_assignments(*text, variables);
        if (support::contains(*text, "://")) {
            variables.push_back("URL=" + *text);
        }
    } else if (const auto* items = value.as<Json::Array>()) {
        for (const Json& item : *items) {
            collect_variables(item, "", variables);
        }
    } else if (const auto* members = value.as<Json::Object>()) {
        for (const auto& [name, member] : *members) {
            const auto* content = member.as<std::string>();
            if (content != nullptr && ((key == "fixed" && support::names_a_secret(name)) ||
                                       (key == "env" && !support::contains(*content, "{")))) {
                variables.push_back(name + "=" + *content);
            }
            collect_variables(member, name, variables);
        }
    }
}

/// Calls `change` with each text in `value`, and with what `other` has in the same place, if anything.
template <typename Change>
void change_texts(Json& value, const Json* other, const Change& change)
{
    if (auto* text = value.as<std::string>()) {
        change(*text, other != nullptr ? other->as<std::string>() : nullptr);
    } else if (auto* items = value.as<Json::Array>()) {
        const auto* others = other != nullptr ? other->as<Json::Array>() : nullptr;
        for (std::size_t at = 0; at < items->size(); ++at) {
            change_texts((*items)[at], others != nullptr && at < others->size() ? &(*others)[at] : nullptr, change);
        }
    } else if (auto* members = value.as<Json::Object>()) {
        for (auto& [key, member] : *members) {
            change_texts(member, other != nullptr ? other->find(key) : nullptr, change);
        }
    }
}

/// Whether `original` has what surrounds the placeholders.
bool may_be_original_of(std::string_view redacted_text, std::string_view original)
{
    redacted_text.remove_suffix(k_redaction_mark.size());
    return original.starts_with(redacted_text.substr(0, redacted_text.find('['))) &&
           original.ends_with(redacted_text.substr(redacted_text.rfind(']') + 1));
}

bool is_redacted(const std::string& text)
{
    return text.ends_with(k_redaction_mark) && support::contains(text, "]");
}

} // namespace

std::vector<std::string> literal_variables(const Json& document)
{
    std::vector<std::string> variables;
    for (const std::string_view key : k_redacted_sections) {
        if (const Json* section = document.find(key)) {
            collect_variables(*section, key, variables);
        }
    }
    return variables;
}

Json redacted(Json document)
{
    const std::vector<std::string> variables = literal_variables(document);
    for (const std::string_view key : k_redacted_sections) {
        if (Json* section = document.find(key)) {
            change_texts(*section, nullptr, [&](std::string& text, const std::string*) {
                if (std::string clean = support::without_secrets(text, variables);
                    clean != text && !is_redacted(text)) {
                    text = clean.append(k_redaction_mark);
                }
            });
        }
    }
    return document;
}

Definition unredacted(Definition definition)
{
    bool has_redactions = false;
    change_texts(definition.document, nullptr,
                 [&](const std::string& text, const std::string*) { has_redactions |= is_redacted(text); });
    if (!has_redactions) {
        return definition;
    }
    std::error_code ignored;
    const Json current = std::filesystem::exists(definition.file, ignored)
                             ? load_file(definition.file, variant_of(definition)).definition.document
                             : Json();
    change_texts(definition.document, &current, [&](std::string& text, const std::string* original) {
        if (!is_redacted(text)) {
            return;
        }
        if (original == nullptr || !may_be_original_of(text, *original)) {
            throw support::InputError(
                fmt::format("{}: {} was stored without its secret, and this file no longer has it; restore the file, "
                            "or give its new place with --problem",
                            definition.file.string(), support::in_quotes(text)));
        }
        text = *original;
    });
    return definition;
}

} // namespace lamarck::problems
