#include "problems/exastencils/source_text.hpp"

#include "problems/exastencils/knowledge_file.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::problems {
namespace {

constexpr std::uint64_t k_max_source_bytes = 16U << 20U;

/// Every other character keeps its position.
std::string without_comments(std::string code)
{
    static const support::Pattern k_comment_or_string(R"(//[^\r\n]*|/\*[\s\S]*?\*/|"[^"\n]*"|'[^'\n]*')");
    for (const std::string_view found : k_comment_or_string.find_all(code)) {
        if (found.starts_with('/')) {
            const auto start = code.begin() + (found.data() - code.data());
            std::replace_if(
                start, start + static_cast<std::ptrdiff_t>(found.size()), [](char c) { return c != '\n'; }, ' ');
        }
    }
    return code;
}

/// As it is written in place of `old`.
std::string spelled(const std::string& key, Value value, Value old)
{
    KnowledgeFile file;
    file.set(key, old);
    file.set(key, value);
    const std::string line = file.text();
    return std::string(support::trim(std::string_view(line).substr(line.find('=') + 1)));
}

} // namespace

SourceText::SourceText(std::filesystem::path file)
    : m_file(std::move(file)), m_text(support::read_file(m_file, k_max_source_bytes)), m_code(without_comments(m_text))
{
}

std::vector<std::string_view> SourceText::find_all(const support::Pattern& pattern) const
{
    return pattern.find_all(m_code);
}

std::vector<std::string_view> SourceText::assignments_to(std::string_view key) const
{
    if (!support::contains(m_code, key)) {
        return {};
    }
    // Other strings match without the group, so that a message like "minLevel = " is passed over.
    return find_all(support::Pattern(
        fmt::format(R"("[^"\n]*"|'[^'\n]*'|(?<![\w.])\Q{}\E\s*=(?!=)\s*("[^"\n]*"|'[^'\n]*'|[^\s,}}]+))", key)));
}

std::string SourceText::place_of(std::string_view found) const
{
    return fmt::format("{}:{}", m_file.string(), 1 + std::count(m_code.data(), found.data(), '\n'));
}

std::vector<SourceText::Edit> SourceText::edits_for(const Assignment& values) const
{
    std::vector<Edit> edits;
    for (const auto& [key, value] : values) {
        for (const std::string_view found : assignments_to(key)) {
            if (const Value old = literal_value(found); !old.is_none() && old != value) {
                edits.push_back({found, spelled(key, value, old)});
            }
        }
    }
    return edits;
}

std::string SourceText::with(std::vector<Edit> edits) const
{
    std::sort(edits.begin(), edits.end(), [](const Edit& a, const Edit& b) { return a.found.data() > b.found.data(); });
    std::string text = m_text;
    for (const Edit& edit : edits) {
        text.replace(static_cast<std::size_t>(edit.found.data() - m_code.data()), edit.found.size(), edit.replacement);
    }
    return text;
}

Value literal_value(std::string_view text)
{
    try {
        return KnowledgeFile::parse(fmt::format("key = {}", text), "").get("key");
    } catch (const support::InputError&) {
        return {};
    }
}

} // namespace lamarck::problems
