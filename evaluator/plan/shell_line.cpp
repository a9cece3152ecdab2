#include "evaluator/plan/shell_line.hpp"

#include "support/error.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

namespace lamarck::evaluator {
namespace {

using Kind = problems::Template::Part::Kind;

/// Follows the shell's quoting through a line, far enough to know how a value must be written at each point.
class Renderer {
public:
    void literal(std::string_view text)
    {
        for (const char c : text) {
            advance(c);
        }
    }

    /// `next` is the literal text that follows the value.
    void value(const problems::Value value, bool is_split, std::string_view next)
    {
        if (m_is_comment) {
            return;
        }
        // The line's own backslash must not escape what is written for the value.
        if (std::exchange(m_escapes_next, false)) {
            m_line.script.pop_back();
            m_line.script += m_levels.back().quote == 0 ? "" : "\\\\";
        }
        if (value.is_none()) {
            m_levels.back().drops_word = true;
            return;
        }
        std::vector<std::string> words = is_split ? support::split_words(value.str()) : std::vector{value.str()};
        for (std::string& word : words) {
            word = is_safe_in_place(word, next) ? word : reference(word);
        }
        m_line.script += support::join(words, " ");
    }

    ShellLine finish()
    {
        end_word();
        m_line.has_pipe = m_line.has_pipe || m_bars == 1;
        return std::move(m_line);
    }

private:
    /// The line itself, or a command substitution within it, where quoting starts afresh.
    struct Level {
        char closer = 0;
        std::size_t word_start = 0;
        char quote = 0;
        bool drops_word = false;
        bool is_arithmetic = false;
    };

    bool is_safe_in_place(const std::string& text, std::string_view next) const
    {
        if (m_levels.back().quote == k_verbatim) {
            // No variable can reach it. The shell does not parse it, but a line of the value could end the document.
            if (support::contains(text, "\n") || text == m_here_end) {
                throw support::InputError(fmt::format("the value {} cannot stand in a here-document whose end word is "
                                                      "quoted; remove the quotes, or write it under \"files\"",
                                                      support::in_quotes(text)));
            }
            return true;
        }
        // A word with '=' in front of a command would be an assignment, one after `$NAME` would lengthen the name,
        // and a digit in front of `>` would name a stream.
        const std::size_t before_name = m_line.script.find_last_not_of(k_name_parts);
        const bool follows_variable = before_name != std::string::npos && m_line.script[before_name] == '$';
        const bool is_redirected = !is_arithmetic() && next.find_first_of("<>") == 0;
        return support::is_plain_shell_word(text) && !support::contains(text, "=") && !follows_variable &&
               !is_redirected;
    }

    /// Within `$(( ))`, where `<` is no redirection and quotes are not allowed.
    bool is_arithmetic() const
    {
        return std::any_of(m_levels.begin(), m_levels.end(), [](const Level& level) { return level.is_arithmetic; });
    }

    std::string reference(const std::string& text)
    {
        const std::string name = fmt::format("LAMARCK_VALUE_{}", m_line.variables.size() + 1);
        m_line.variables.emplace_back(name, text);
        const char quote = m_levels.back().quote;
        return quote == 0 ? "\"$" + name + "\"" : quote == '\'' ? "'\"$" + name + "\"'" : "${" + name + "}";
    }

    void end_word()
    {
        if (std::exchange(m_levels.back().drops_word, false)) {
            m_line.script.resize(m_levels.back().word_start);
        }
    }

    /// Starts or ends a here-document. Within one, a whole line counts as a word.
    void end_line()
    {
        static const support::Pattern k_opener(R"(\A<<-?[ \t]*([^\s;&|<>()]+))");
        Level& level = m_levels.back();
        if (level.quote != 0) {
            const bool is_last = support::trim(std::string_view(m_line.script).substr(level.word_start)) == m_here_end;
            level.quote = is_last ? '\0' : level.quote;
        } else if (const auto opener = std::exchange(m_here_opener, std::nullopt)) {
            for (const std::string_view word : k_opener.find_all(std::string_view(m_line.script).substr(*opener))) {
                m_here_end = word;
                const auto quotes =
                    std::erase_if(m_here_end, [](char c) { return c == '"' || c == '\'' || c == '\\'; });
                level.quote = quotes > 0 ? k_verbatim : k_here;
            }
        }
        m_is_comment = false;
    }

    void advance(char c)
    {
        m_line.has_pipe = m_line.has_pipe || (m_bars == 1 && c != '|');
        Level& level = m_levels.back();
        const bool is_escaped = std::exchange(m_escapes_next, false);
        const bool is_live = !is_escaped && !m_is_comment && level.quote != '\'' && level.quote != k_verbatim;
        const bool is_bare = is_live && level.quote == 0;
        m_bars = is_bare && c == '|' ? m_bars + 1 : 0;
        if (c == '\n' && !is_escaped && level.quote != '"' && level.quote != '\'') {
            end_word();
            end_line();
            level.word_start = m_line.script.size() + 1;
        } else if (!is_escaped && c == level.quote) {
            level.quote = 0;
        } else if (is_bare && (c == '"' || c == '\'')) {
            level.quote = c;
        } else if (is_bare && c == level.closer) {
            end_word();
            m_levels.pop_back();
        } else if (is_live && (c == '`' || (c == '(' && (is_bare || m_line.script.ends_with('$'))))) {
            const bool is_arithmetic = c == '(' && m_line.script.ends_with("$(");
            m_levels.push_back({c == '(' ? ')' : '`', m_line.script.size() + 1, 0, false, is_arithmetic});
        } else if (is_bare && (support::is_space(c) || support::contains(";&|<>", {&c, 1}))) {
            end_word();
            if (c == '<' && m_line.script.ends_with('<') && !is_arithmetic()) {
                m_here_opener = m_line.script.size() - 1;
            }
            level.word_start = m_line.script.size() + 1;
        } else if (is_bare && c == '#' && level.word_start == m_line.script.size() && !level.drops_word) {
            m_is_comment = true;
        } else {
            m_escapes_next = is_live && c == '\\';
        }
        m_line.script += c;
    }

    /// As a level's quote: the two kinds of here-document.
    static constexpr char k_here = '\1';
    static constexpr char k_verbatim = '\2';
    static constexpr std::string_view k_name_parts = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";

    ShellLine m_line;
    std::vector<Level> m_levels{Level()};
    int m_bars = 0; ///< One is a pipe, and two are an "or".
    bool m_escapes_next = false;
    bool m_is_comment = false;
    std::optional<std::size_t> m_here_opener; ///< Where this line has its `<<`.
    std::string m_here_end;
};

} // namespace

std::vector<std::string> ShellLine::arguments() const
{
    // Only bash tells the status of each command of a pipe. Its pipefail would also fail `yes | head`, and would miss a
    // crash before a `;`. Each subshell gets its own trap, and signals a crash. The line may replace the shell's trap.
    constexpr std::string_view k_watch_pipes =
        R"sh(_look() { [ "${2##* }" = 0 ] || set -- 126 "$2"; case $2 in *' '*) for _one in $2; do )sh"
        R"sh([ $_one -lt $1 ] || [ $_one = 141 ] || { _failed=$_one; [ $BASHPID = $$ ] || kill -USR2 $$; }; done; esac; }; )sh"
        R"sh(_end='set -- $? "${PIPESTATUS[*]}"; _look $((BASHPID == $$ ? 1 : 126)) "$2"; exit $(($1 ? $1 : _failed))'; )sh"
        R"sh(_failed=0 _shell=; set -T; trap _failed=139 USR2; trap '_look 126 "${PIPESTATUS[*]}"; )sh"
        R"sh([ "$_shell" = $BASHPID ] || { _shell=$BASHPID; trap "$_end" EXIT; }' DEBUG; )sh";
    constexpr std::string_view k_end = R"sh(set -- $? "${PIPESTATUS[*]}"; _look 1 "$2"; exit $(($1 ? $1 : _failed)))sh";
    if (!has_pipe) {
        return {"/bin/sh", "-c", script};
    }
    return {
        "/bin/bash", "--posix", "+B", "-O", "xpg_echo", "-c", fmt::format("{}{}\n\n{}", k_watch_pipes, script, k_end)};
}

ShellLine render_shell_line(const problems::Template& line, const problems::Assignment& values)
{
    Renderer renderer;
    const std::vector<problems::Template::Part>& parts = line.parts();
    for (auto part = parts.begin(); part != parts.end(); ++part) {
        if (part->kind == Kind::literal) {
            renderer.literal(part->text);
        } else {
            const bool has_literal = part + 1 != parts.end() && part[1].kind == Kind::literal;
            renderer.value(values.get(part->text), part->kind == Kind::words, has_literal ? part[1].text : "");
        }
    }
    return renderer.finish();
}

} // namespace lamarck::evaluator
