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

/// Matches the user's home folder as `spell` gives it, under its own name and under the one that links lead to.
std::string own_home(std::string (*spell)(std::string_view))
{
    const char* variable = std::getenv("HOME");
    const std::filesystem::path home = (std::filesystem::path(variable != nullptr ? variable : "") / "").parent_path();
    std::error_code ignored;
    const std::string real = std::filesystem::weakly_canonical(home, ignored);
    return home.native().size() > 1 && real.size() > 1
               ? fmt::format(R"((?<![\w./-](?<!-[IL]))(?:\Q{}\E|\Q{}\E)(?![\w.-]))", spell(home.native()), spell(real))
               : "(?!)";
}

std::string without_other_homes(std::string_view text)
{
    static const support::Pattern k_other(R"((/(?:home|Users)/)[\w.-]+)");
    return replaced(text, k_other,
                    [](const support::Pattern::Match& match) { return std::string(match.group) + "USER"; });
}

std::string without_homes_in_markup(const std::string& markup)
{
    // The shell does not expand a variable within single quotes, so those begin after it.
    const std::string quote = html::Html("'").markup();
    const support::Pattern own(fmt::format(R"(((?:(?<=[\s>=]){})?(?:-[IL])?){})", quote,
                                           own_home([](std::string_view text) { return html::Html(text).markup(); })));
    return without_other_homes(replaced(markup, own, [&](const support::Pattern::Match& match) {
        const bool is_quoted = match.group.starts_with(quote);
        return fmt::format("{}$HOME{}", match.group.substr(is_quoted ? quote.size() : 0), is_quoted ? quote : "");
    }));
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

std::string without_homes(std::string_view text, bool is_script)
{
    const support::Pattern own(own_home([](std::string_view plain) { return std::string(plain); }));
    const auto with = [&](std::string_view part, const char* variable) {
        return replaced(part, own, [&](const support::Pattern::Match& /*match*/) { return variable; });
    };
    static const support::Pattern k_word_part(R"('[^']*+'|(?:\\.|[^'])++)");
    return without_other_homes(
        !is_script ? with(text, "$HOME") : replaced(text, k_word_part, [&](const support::Pattern::Match& part) {
            return with(part.whole, part.whole.starts_with('\'') ? R"('"$HOME"')" : "$HOME");
        }));
}

html::Html anonymised(const html::Html& body, const results::Reader& reader)
{
    // Only the text between tags is searched, since a host may be called like an element.
    static const support::Pattern k_text(R"(>([^<]++))");
    static const support::Pattern k_word(R"(([\w-]++)(?:\.[a-z][\w-]*+)*+)");
    const auto aliases = aliases_of_hosts(reader);
    const std::string markup = without_homes_in_markup(body.markup());
    return html::Html::trusted(replaced(markup, k_text, [&](const support::Pattern::Match& text) {
        return replaced(text.whole, k_word, [&](const support::Pattern::Match& word) {
            const auto alias = aliases.find(word.group);
            return alias != aliases.end() ? alias->second : std::string(word.whole);
        });
    }));
}

} // namespace lamarck::report
