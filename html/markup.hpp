#pragma once

#include "html/assets/assets.hpp"

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lamarck::html {

/// HTML text. Every string is escaped when it is converted, unless it goes through trusted().
class Html {
public:
    Html() = default;
    Html(std::string_view text);
    Html(const std::string& text) : Html(std::string_view(text)) {}
    Html(const char* text) : Html(std::string_view(text)) {}

    static Html trusted(std::string markup);

    Html& operator+=(const Html& more);
    bool empty() const { return m_markup.empty(); }
    const std::string& markup() const { return m_markup; }

private:
    std::string m_markup;
};

struct Attribute {
    std::string_view name;
    std::string value;
};

/// An element of HTML or SVG. A dot in `name` starts its classes: "p.note", "path.line best".
Html tag(std::string_view name, std::initializer_list<Html> content = {});
Html tag_with(std::string_view name, std::initializer_list<Attribute> attributes,
              std::initializer_list<Html> content = {});

/// `name` is that of the table, as for tag(). A heading that starts with '>' is that of a column of numbers.
Html table(std::string_view name, const std::vector<std::string>& headings, const std::vector<std::vector<Html>>& rows);

/// Content that is shown on a click on `summary`.
Html folded(const Html& summary, const Html& content);

Html figure(const Html& content, const Html& caption);

/// Shortens to `most` characters by leaving out the middle, since option names often differ only at their ends.
std::string shortened(std::string_view text, std::size_t most);
std::size_t character_count(std::string_view text);

/// "86,058 trials".
std::string counted(std::size_t count, std::string_view noun);

/// A Content-Security-Policy under which nothing runs or loads but the report's style and these scripts.
std::string content_policy(std::span<const support::Asset> scripts);

/// A whole page, with the report's style, the scripts and the policy within it.
std::string document(std::string_view title, const Html& body, std::span<const support::Asset> scripts,
                     const std::string& policy);

} // namespace lamarck::html
