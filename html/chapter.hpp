#pragma once

#include "html/markup.hpp"

#include <utility>

namespace lamarck::html {

/// Sections under a list of links to them.
class Chapter {
public:
    explicit Chapter(std::string anchor) : m_anchor(std::move(anchor)) {}

    void add(std::string_view name, std::string_view title, const Html& body)
    {
        if (!body.empty()) {
            const std::string anchor = m_anchor + "-" + std::string(name);
            m_links += tag_with("a", {{"href", "#" + anchor}}, {title});
            m_sections += tag_with("section", {{"id", anchor}}, {tag("h2", {title}), body});
        }
    }

    Html html(const Html& title, const Html& subtitle) const
    {
        return tag_with(
            "article", {{"id", m_anchor}},
            {tag("header", {tag("h1", {title}), tag("p.subtitle", {subtitle}), tag("nav", {m_links})}), m_sections});
    }

private:
    std::string m_anchor;
    Html m_links;
    Html m_sections;
};

} // namespace lamarck::html
