#include "report/files/anonymity.hpp"

#include "support/formats/json_field.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

#include <cstdlib>

#include <fmt/core.h>

namespace lamarck::report {
namespace {

/// Shorter names tell nothing, and would be found where something else is meant.
constexpr std::size_t k_shortest_host = 3;

template <typename Replacement>
std::string replaced(std::string_view text, const support::Pattern& pattern, const Replacement& replacement)
{
    std::string result;
    const char* done = text.data();
    for (const support::Pattern::Match& match : pattern.matches(text)) {
        result.append(done, match.whole.data()).append(replacement(match));
        done = match.whole.data() + match.whole.size();
    }
    return result.append(done, text.data() + text.size());
}

/// `spell` gives a text as it stands in `html`.
std::string without_homes_in(std::string html, std::string (*spell)(std::string_view))
{
    const char* variable = std::getenv("HOME");
    const std::string home = (std::filesystem::path(variable != nullptr ? variable : "") / "").parent_path();
    if (home.size() > 1) {
        // The shell does not expand a variable within single quotes, so those begin after it.
        const std::string quote = spell("'");
        const support::Pattern own(
            fmt::format(R"(((?:(?<=[\s>=]){})?(?:-[IL])?)(?<![\w./-](?<!-[IL]))\Q{}\E(?![\w.-]))", quote, spell(home)));
        html = replaced(html, own, [&](const support::Pattern::Match& match) {
            const bool is_quoted = match.group.starts_with(quote);
            return fmt::format("{}$HOME{}", match.group.substr(is_quoted ? quote.size() : 0), is_quoted ? quote : "");
        });
    }
    static const support::Pattern k_other(R"((/(?:home|Users)/)[\w.-]+)");
    return replaced(html, k_other,
                    [](const support::Pattern::Match& match) { return std::string(match.group) + "USER"; });
}

/// By their names.
std::map<std::string, std::string, std::less<>> aliases_of_hosts(const results::Reader& reader)
{
    std::map<std::string, std::string, std::less<>> aliases;
    const std::vector<results::Search> searches = reader.searches();
    for (auto search = searches.rbegin(); search != searches.rend(); ++search) {
        for (const char* key : {"host", "nodes"}) {
            const support::Json* names = search->machine.find(key);
            for (const support::JsonField& name :
                 names != nullptr ? support::JsonField(*names).one_or_more() : std::vector<support::JsonField>()) {
                const std::string brief = name.text().substr(0, name.text().find('.'));
                if (brief.size() >= k_shortest_host && !aliases.contains(brief)) {
                    aliases.emplace(brief, fmt::format("host-{}", aliases.size() + 1));
                }
            }
        }
    }
    return aliases;
}

} // namespace

std::string without_homes(std::string text)
{
    return without_homes_in(std::move(text), [](std::string_view plain) { return std::string(plain); });
}

html::Html anonymised(const html::Html& body, const results::Reader& reader)
{
    // Only the text between tags is searched, since a host may be called like an element.
    static const support::Pattern k_text(R"(>([^<]++))");
    static const support::Pattern k_word(R"(([\w-]++)(?:\.[a-z][\w-]*+)*+)");
    const auto aliases = aliases_of_hosts(reader);
    const std::string markup =
        without_homes_in(body.markup(), [](std::string_view text) { return html::Html(text).markup(); });
    return html::Html::trusted(replaced(markup, k_text, [&](const support::Pattern::Match& text) {
        return replaced(text.whole, k_word, [&](const support::Pattern::Match& word) {
            const auto alias = aliases.find(word.group);
            return alias != aliases.end() ? alias->second : std::string(word.whole);
        });
    }));
}

} // namespace lamarck::report
