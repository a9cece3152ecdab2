#include "html/markup.hpp"

#include "support/encoding.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::html {
using support::Asset;
namespace {

bool starts_character(char byte)
{
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80;
}

std::size_t offset_of_character(std::string_view text, std::size_t position)
{
    const auto found =
        std::find_if(text.begin(), text.end(), [&](char byte) { return starts_character(byte) && position-- == 0; });
    return found - text.begin();
}

/// A Content-Security-Policy needs the digest in Base64.
std::string policy_source(const Asset& asset)
{
    constexpr std::string_view k_alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const std::string digits = std::string(asset.sha256) + "00";
    std::string encoded;
    for (std::size_t at = 0; at < digits.size(); at += 3) {
        const unsigned long bits = std::stoul(digits.substr(at, 3), nullptr, 16);
        encoded += {k_alphabet[bits / 64], k_alphabet[bits % 64]};
    }
    encoded.back() = '=';
    return " 'sha256-" + encoded + "'";
}

} // namespace

Html::Html(std::string_view text)
{
    for (const char c : support::to_valid_utf8(support::printable(text))) {
        switch (c) {
        case '&':
            m_markup += "&amp;";
            break;
        case '<':
            m_markup += "&lt;";
            break;
        case '>':
            m_markup += "&gt;";
            break;
        case '"':
            m_markup += "&quot;";
            break;
        default:
            m_markup += c;
        }
    }
}

Html Html::trusted(std::string markup)
{
    Html html;
    html.m_markup = std::move(markup);
    return html;
}

Html& Html::operator+=(const Html& more)
{
    m_markup += more.m_markup;
    return *this;
}

Html tag(std::string_view name, std::initializer_list<Html> content)
{
    return tag_with(name, {}, content);
}

Html tag_with(std::string_view name, std::initializer_list<Attribute> attributes, std::initializer_list<Html> content)
{
    const std::string_view element = name.substr(0, name.find('.'));
    std::string markup = fmt::format("<{}", element);
    if (element.size() < name.size()) {
        markup += fmt::format(R"( class="{}")", Html(name.substr(element.size() + 1)).markup());
    }
    for (const Attribute& attribute : attributes) {
        markup += fmt::format(R"( {}="{}")", attribute.name, Html(attribute.value).markup());
    }
    markup += '>';
    for (const Html& part : content) {
        markup += part.markup();
    }
    return Html::trusted(std::move(markup.append("</").append(element).append(">")));
}

Html table(std::string_view name, const std::vector<std::string>& headings, const std::vector<std::vector<Html>>& rows)
{
    Html head;
    for (const std::string& heading : headings) {
        head += heading.starts_with('>') ? tag("th.number", {heading.substr(1)}) : tag("th", {heading});
    }
    Html body;
    for (const std::vector<Html>& row : rows) {
        Html cells;
        for (std::size_t column = 0; column < row.size(); ++column) {
            cells += tag(headings.at(column).starts_with('>') ? "td.number" : "td", {row[column]});
        }
        body += tag("tr", {cells});
    }
    return tag(name, {tag("thead", {tag("tr", {head})}), tag("tbody", {body})});
}

Html folded(const Html& summary, const Html& content)
{
    return tag("details", {tag("summary", {summary}), content});
}

Html figure(const Html& content, const Html& caption)
{
    return tag("figure", {content, tag("figcaption", {caption})});
}

std::size_t character_count(std::string_view text)
{
    return std::count_if(text.begin(), text.end(), starts_character);
}

std::string shortened(std::string_view text, std::size_t most)
{
    const std::size_t length = character_count(text);
    if (length <= most) {
        return std::string(text);
    }
    return fmt::format("{}…{}", text.substr(0, offset_of_character(text, most / 2)),
                       text.substr(offset_of_character(text, length - (most - 1) / 2)));
}

std::string counted(std::size_t count, std::string_view noun)
{
    return fmt::format("{} {}{}", support::with_separators(count), noun, count == 1 ? "" : "s");
}

std::string content_policy(std::span<const Asset> scripts)
{
    std::string policy = "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src" +
                         policy_source(k_report_css) + "; script-src";
    for (const Asset& script : scripts) {
        policy += policy_source(script);
    }
    return policy;
}

std::string document(std::string_view title, const Html& body, std::span<const Asset> scripts,
                     const std::string& policy)
{
    std::string code;
    for (const Asset& script : scripts) {
        code += fmt::format("<script>{}</script>\n", script.text);
    }
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="lamarck">
<link rel="icon" href="data:,">
<title>{}</title>
<style>{}</style>
</head>
<body>
{}
{}</body>
</html>
)",
                       policy, Html(title).markup(), k_report_css.text, body.markup(), code);
}

} // namespace lamarck::html
