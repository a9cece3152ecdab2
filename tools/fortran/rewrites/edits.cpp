#include "tools/fortran/rewrites/edits.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <set>

namespace lamarck::tools::fortran {

namespace {

constexpr std::size_t k_last_column = 132;
constexpr std::size_t k_deepest_indent = 60;

class Renderer {
public:
    Renderer(std::string_view bytes, std::vector<const Edit*> edits, std::string_view line_end)
        : m_bytes(bytes), m_edits(std::move(edits)), m_line_end(line_end)
    {
        // Insertions go before what starts at their place, and an edit before those within it.
        const auto key = [](const Edit* edit) {
            return std::tuple(edit->span.begin, edit->span.end != edit->span.begin, ~edit->span.end);
        };
        std::ranges::stable_sort(m_edits, {}, key);
    }

    void render(Span span, bool is_whole, std::string& text) const
    {
        std::size_t at = span.begin;
        auto next = std::ranges::partition_point(m_edits, [&](const Edit* edit) { return edit->span.begin < at; });
        for (; next != m_edits.end() && (*next)->span.begin <= span.end; ++next) {
            const Span place = (*next)->span;
            const bool is_at_edge = place == span || place.begin == span.end || place.end == span.begin;
            if (place.begin < at || place.end > span.end || (is_at_edge && !is_whole)) {
                continue;
            }
            text += m_bytes.substr(at, place.begin - at);
            for (const Edit::Piece& piece : (*next)->pieces) {
                text += support::replace_all(piece.text, "\n", m_line_end);
                render(piece.copy, false, text);
            }
            at = place.end;
        }
        text += m_bytes.substr(at, span.end - at);
    }

private:
    std::string_view m_bytes;
    std::vector<const Edit*> m_edits;
    std::string_view m_line_end;
};

struct LineShape {
    /// Where the code ends and the comment starts.
    std::size_t code_end = 0;
    /// The last place within the limit that is outside strings and after a comma, blank or parenthesis.
    std::size_t best_break = 0;
    /// The last place within the limit that is outside strings and names, and has code before it.
    std::size_t last_break = 0;
    /// The quote that is open at the end.
    char quote = 0;
};

LineShape shape_of(std::string_view line, char quote, std::size_t limit)
{
    LineShape shape{.quote = quote};
    const std::size_t start = line.find_first_not_of(" \t&");
    for (std::size_t at = 0; at < line.size() && (shape.quote != 0 || line[at] != '!'); ++at) {
        const char c = line[at];
        if (c == '\'' || c == '"') {
            shape.quote = shape.quote == 0 ? c : (shape.quote == c ? '\0' : shape.quote);
        }
        const bool is_gap = c == ' ' && at > 0 && (line[at - 1] == ',' || line[at - 1] == ')');
        if (shape.quote == 0 && at < limit && at > limit / 2 && (is_gap || c == ',')) {
            shape.best_break = at + 1;
        }
        if (shape.quote == 0 && at < limit && at >= start &&
            std::string_view(" +-*/()=.,").find(c) != std::string_view::npos) {
            shape.last_break = at + 1;
        }
        shape.code_end = support::is_space(c) ? shape.code_end : at + 1;
    }
    return shape;
}

/// With an ampersand on both sides, a line may be broken anywhere. But the preprocessor would miss a macro whose name
/// is split, and after a split string it takes text for code and code for text. So that is the last resort.
std::string continued(std::string line, char quote, std::string_view line_end)
{
    const std::string indent(std::min(line.find_first_not_of(" \t"), k_deepest_indent) + 4, ' ');
    constexpr std::size_t k_limit = k_last_column - 4;
    // The blanks before an aligned ampersand go first.
    const std::size_t end = shape_of(line, quote, 0).code_end;
    if (end > k_last_column && line[end - 1] == '&' && shape_of(line, quote, 0).quote == 0) {
        const std::size_t blanks = std::min(end - 2 - line.find_last_not_of(" \t", end - 2), end - k_last_column);
        line.erase(end - 1 - blanks, blanks);
    }
    std::string text;
    for (LineShape shape; (shape = shape_of(line, quote, k_limit)).code_end > k_last_column;) {
        std::size_t cut = shape.best_break != 0 ? shape.best_break : shape.last_break;
        if (const std::size_t blanks = line.find_first_not_of(" \t"); cut == 0 && quote == 0 && blanks > 1) {
            line.erase(0, blanks - 1);
            continue;
        }
        if (cut == 0) {
            // Not within a character of UTF-8.
            for (cut = k_limit; cut > k_limit - 3 && (line[cut] & 0xC0) == 0x80;) {
                --cut;
            }
        }
        quote = shape_of(std::string_view(line).substr(0, cut), quote, 0).quote;
        text.append(line, 0, cut).append("&").append(line_end);
        line.replace(0, cut, indent + "&");
    }
    return text + line;
}

std::string within_columns(std::string_view text, std::string_view original, std::string_view line_end)
{
    std::set<std::string_view> old_lines;
    for (const std::string_view line : support::split_lines(original)) {
        if (line.size() > k_last_column) {
            old_lines.insert(line);
        }
    }
    std::string result;
    const char* copied = text.data();
    char quote = 0;
    for (const std::string_view line : support::split_lines(text)) {
        const std::string_view code = support::trim(line);
        if (code.empty() || code[0] == '!' || code[0] == '#') {
            continue;
        }
        if (line.size() > k_last_column && !old_lines.contains(line)) {
            result.append(copied, line.data()).append(continued(std::string(line), quote, line_end));
            copied = line.data() + line.size();
        }
        quote = code.ends_with('&') ? shape_of(line, quote, 0).quote : '\0';
    }
    return result.append(copied, text.data() + text.size());
}

} // namespace

Edit& Edit::operator<<(std::string_view text)
{
    pieces.push_back({std::string(text), {}});
    return *this;
}

Edit& Edit::operator<<(Span copy)
{
    pieces.push_back({"", copy});
    return *this;
}

Edit replacing(const Program& program, Index statement, Span span)
{
    if (program.included.contains(program[statement].file)) {
        throw IllegalRewrite{statement, "this is in an include file, which other code may share"};
    }
    return {program[statement].file, span, {}};
}

void keep_comments(const Program& program, Edit& edit, Span gap, std::string_view line)
{
    const std::string& bytes = program.files[edit.file].bytes;
    for (std::size_t at = gap.begin; at < gap.end; ++at) {
        if (bytes[at] == '!') {
            const std::size_t end = std::min(bytes.find_first_of("\r\n", at), gap.end);
            // At the start of a line, `!$` and `!dir$` are no comments.
            edit << (support::contains(bytes.substr(at, 5), "$") ? "! " : "") << Span{at, end} << line;
            at = end;
        }
    }
}

std::optional<Span> trailing_comment(const Program& program, Index statement)
{
    const std::string& bytes = program.files[program[statement].file].bytes;
    const std::size_t begin = program[statement].span.end;
    const std::size_t next = std::min(bytes.find_first_not_of(" \t", begin), bytes.size());
    const std::size_t end = std::min(bytes.find_first_of("\r\n", begin), bytes.size());
    return next == end || bytes[next] == '!' ? std::optional(Span{begin, end}) : std::nullopt;
}

Edit line_after(const Program& program, Index statement, std::string_view indent)
{
    const std::size_t at = trailing_comment(program, statement).value_or(program[statement].span).end;
    return replacing(program, statement, {at, at}) << "\n" << indent;
}

std::string indent_of(const Program& program, Index statement)
{
    const std::string& bytes = program.files[program[statement].file].bytes;
    const std::size_t start = program[statement].span.begin;
    const std::size_t line = start == 0 ? 0 : bytes.rfind('\n', start - 1) + 1;
    return bytes.substr(line, std::min(bytes.find_first_not_of(" \t", line) - line, k_deepest_indent));
}

std::string in_style_of(const Program& program, Index statement, std::string text)
{
    const std::string_view start = program.text(program[statement].file, program[statement].span).substr(0, 2);
    if (std::ranges::all_of(start, [](char c) { return c >= 'A' && c <= 'Z'; })) {
        std::ranges::transform(text, text.begin(),
                               [](char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; });
    }
    return text;
}

std::string edited(std::string_view bytes, std::vector<const Edit*> edits)
{
    const std::string_view line_end = support::contains(bytes, "\r\n") ? "\r\n" : "\n";
    std::string text;
    Renderer(bytes, std::move(edits), line_end).render({0, bytes.size()}, true, text);
    return within_columns(text, bytes, line_end);
}

} // namespace lamarck::tools::fortran
