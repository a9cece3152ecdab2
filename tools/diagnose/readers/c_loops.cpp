#include "tools/diagnose/readers/c_loops.hpp"

#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"
#include "tools/diagnose/readers/c_tokens.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

namespace lamarck::tools::diagnose {
namespace {

/// How a value changes from one iteration to the next.
enum class Stride { invariant, unit, regular, irregular };

/// Tokens from `begin` up to, but without, `end`.
struct TokenRange {
    std::size_t begin = 0;
    std::size_t end = 0;
};

class CText {
public:
    explicit CText(std::vector<CToken> tokens) : m_tokens(std::move(tokens)) {}

    std::size_t size() const { return m_tokens.size(); }
    /// Empty outside the text.
    std::string_view operator[](std::size_t at) const { return at < size() ? m_tokens[at].text : ""; }
    bool is_name(std::size_t at) const { return at < size() && m_tokens[at].is_name(); }
    std::size_t line(std::size_t at) const { return m_tokens[std::min(at, size() - 1)].line; }

    /// Behind this token and all that it encloses.
    std::size_t after(std::size_t at) const { return at < size() ? m_tokens[at].last + 1 : size(); }
    TokenRange inside(std::size_t open) const { return {open + 1, after(open) - 1}; }

    /// The next of these tokens outside brackets, or the end of the brackets that `at` is in.
    std::size_t find(std::size_t at, std::initializer_list<std::string_view> ends) const
    {
        while (at < size() && !support::is_among((*this)[at], ends) &&
               !support::is_among((*this)[at], {")", "]", "}"})) {
            at = after(at);
        }
        return at;
    }

private:
    std::vector<CToken> m_tokens;
};

/// The variables that one loop changes.
class LoopVariables {
public:
    LoopVariables(const CText& text, TokenRange step, TokenRange body) : m_text(text)
    {
        note_changes(step);
        note_changes(body);
    }

    bool any_in(TokenRange range) const
    {
        for (std::size_t at = range.begin; at < range.end; ++at) {
            if (of_name(at) != Stride::invariant) {
                return true;
            }
        }
        return false;
    }

    Stride of(TokenRange range) const
    {
        Stride sum = Stride::invariant;
        for (std::size_t at = range.begin; at < range.end; ++at) {
            const std::size_t begin = at;
            while (at < range.end && m_text[at] != "+" && m_text[at] != "-") {
                at = m_text.after(at);
            }
            sum = std::max(sum, of_product({begin, at}));
        }
        return sum;
    }

private:
    /// A stride of a few elements, as in a red-black sweep, still uses every cache line.
    bool is_small(std::size_t at) const { return support::is_among(m_text[at], {"1", "2", "3", "4"}); }

    Stride of_name(std::size_t at) const
    {
        const auto found = m_names.find(m_text[at]);
        return found == m_names.end() ? Stride::invariant : found->second;
    }

    Stride of_product(TokenRange range) const
    {
        Stride stride = Stride::invariant;
        Stride least = Stride::unit;
        for (std::size_t at = range.begin; at < range.end; at = m_text.after(at)) {
            const std::string_view token = m_text[at];
            Stride factor = token == "(" || token == "[" ? of(m_text.inside(at)) : of_name(at);
            const bool is_looked_up = token == "[" || (token == "(" && m_text.is_name(at - 1));
            if (factor != Stride::invariant && (is_looked_up || stride != Stride::invariant)) {
                factor = Stride::irregular;
            }
            stride = std::max(stride, factor);
            const bool is_wide = token == "<<" || (token == "*" && !is_small(at - 1) && !is_small(at + 1));
            least = std::max(least, is_wide                                                     ? Stride::regular
                                    : support::is_among(token, {"/", "%", "&", ">>", "^", "?"}) ? Stride::irregular
                                                                                                : Stride::unit);
        }
        return stride == Stride::invariant ? stride : std::max(stride, least);
    }

    void note_changes(TokenRange range)
    {
        for (std::size_t at = range.begin; at < range.end; ++at) {
            const std::string_view next = m_text[at + 1];
            if (!m_text.is_name(at)) {
                continue;
            }
            if (support::is_among(next, {"++", "--"}) || support::is_among(m_text[at - 1], {"++", "--"})) {
                m_names[m_text[at]] = Stride::unit;
            } else if (support::is_among(next, {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="})) {
                m_names[m_text[at]] = of_assignment(at);
            }
        }
    }

    Stride of_assignment(std::size_t name) const
    {
        const TokenRange value{name + 2, m_text.find(name + 2, {";", ",", "="})};
        const bool is_step = support::is_among(m_text[name + 1], {"+=", "-="});
        if (is_step && !any_in(value)) {
            return value.end == value.begin + 1 && is_small(value.begin) ? Stride::unit : Stride::regular;
        }
        bool reads_itself = m_text[name + 1] != "=";
        for (std::size_t at = value.begin; at < value.end; ++at) {
            reads_itself = reads_itself || m_text[at] == m_text[name];
        }
        return reads_itself ? Stride::irregular : of(value);
    }

    const CText& m_text;
    std::map<std::string_view, Stride> m_names;
};

class CReader {
public:
    CReader(std::string_view source, std::string file) : m_text(read_c_tokens(source, file)), m_file(std::move(file)) {}

    std::vector<Region> read()
    {
        std::optional<std::size_t> name;
        for (std::size_t at = 0; at < m_text.size(); ++at) {
            if (m_text[at] == "(") {
                const bool is_attribute = support::is_among(m_text[at - 1], {"__attribute__", "alignas", "decltype"});
                name = name || is_attribute || at == 0 ? name : at - 1;
                at = m_text.after(at) - 1;
            } else if (m_text[at] == "{" && name && !support::is_among(m_text[m_text.after(at)], {",", "{"})) {
                read_function(*name, at);
                at = m_text.after(at) - 1;
            }
            name = support::is_among(m_text[at], {";", "}"}) && !support::is_among(m_text[at + 1], {",", "{"})
                       ? std::nullopt
                       : name;
        }
        return std::move(m_regions);
    }

private:
    std::size_t open_region(Region::Kind kind, TokenRange range)
    {
        m_regions.push_back({kind, {m_file, m_text.line(range.begin), m_text.line(range.end - 1)}, m_routine, Facts()});
        return m_regions.size() - 1;
    }

    void read_function(std::size_t name, std::size_t body)
    {
        m_routine = m_text[name];
        read_code(m_text.inside(body), open_region(Region::Kind::routine, {name, m_text.after(body)}), nullptr, 0);
    }

    void require_shallow(std::size_t at, std::size_t depth) const
    {
        if (depth > k_max_c_nesting) {
            throw support::InputError(fmt::format("{}:{}: statements are nested too deeply", m_file, m_text.line(at)));
        }
    }

    std::size_t statement_end(std::size_t at, std::size_t depth) const
    {
        require_shallow(at, depth);
        while (m_text[at] == "if") {
            at = statement_end(m_text.after(m_text[at + 1] == "constexpr" ? at + 2 : at + 1), depth + 1);
            if (m_text[at] != "else") {
                return at;
            }
            ++at;
        }
        if (support::is_among(m_text[at], {"for", "while", "switch"})) {
            return statement_end(m_text.after(at + 1), depth + 1);
        }
        if (m_text[at] == "{") {
            return m_text.after(at);
        }
        at = m_text.find(m_text[at] == "do" ? statement_end(at + 1, depth + 1) : at, {";"});
        return m_text[at] == ";" ? at + 1 : at;
    }

    /// Returns its end.
    std::size_t read_loop(std::size_t at, std::size_t around, std::size_t depth)
    {
        const bool is_do = m_text[at] == "do";
        const std::size_t end = statement_end(at, depth);
        const TokenRange body =
            is_do ? TokenRange{at + 1, statement_end(at + 1, depth)} : TokenRange{m_text.after(at + 1), end};
        TokenRange step = is_do ? TokenRange{body.end, end} : m_text.inside(at + 1);
        step.begin = m_text[at] == "for" ? m_text.find(step.begin, {";"}) : step.begin;
        const LoopVariables variables(m_text, step, body);
        const std::size_t loop = open_region(Region::Kind::inner_loop, {at, end});
        read_code(body, loop, &variables, depth + 1);
        Facts& facts = *m_regions[loop].facts;
        if (loop + 1 < m_regions.size()) {
            m_regions[loop].kind = Region::Kind::outer_loop;
        } else {
            count_accesses(body, variables, facts);
            facts.unit_stride += m_text[at] == "for" && step.begin == step.end ? 1 : 0;
        }
        for (const auto count :
             {&Facts::divisions, &Facts::unit_stride, &Facts::regular_stride, &Facts::irregular_stride,
              &Facts::blocking_calls, &Facts::mpi_calls, &Facts::writes, &Facts::write_items}) {
            *m_regions[around].facts.*count += facts.*count;
        }
        return end;
    }

    /// `variables` are those of the innermost loop around it, if there is one.
    void read_code(TokenRange code, std::size_t region, const LoopVariables* variables, std::size_t depth)
    {
        for (std::size_t at = code.begin, statement = at; at < code.end; ++at) {
            const std::string_view token = m_text[at];
            if (token == "do" || (support::is_among(token, {"for", "while"}) && m_text[at + 1] == "(")) {
                at = read_loop(at, region, depth) - 1;
            }
            statement = support::is_among(m_text[at], {";", "{", "}"}) ? at + 1 : statement;
            Facts& facts = *m_regions[region].facts;
            if (token.starts_with("MPI_") && m_text[at + 1] == "(") {
                ++facts.mpi_calls;
                facts.blocking_calls +=
                    support::is_among(token, {"MPI_Send", "MPI_Ssend", "MPI_Recv", "MPI_Sendrecv"}) ? 1 : 0;
            } else if (variables != nullptr && support::is_among(token, {"/", "/="})) {
                facts.divisions += is_slow_division(at, statement, *variables) ? 1 : 0;
            } else if (const std::size_t items = variables != nullptr ? items_written(at, statement) : 0; items > 0) {
                ++facts.writes;
                facts.write_items += items;
            }
        }
    }

    /// A compiler turns a division by a power of two into a cheaper operation.
    bool is_slow_division(std::size_t at, std::size_t statement, const LoopVariables& variables) const
    {
        const std::string_view divisor = m_text[at + 1];
        const auto constant = support::parse_real(divisor.substr(0, divisor.find_first_of("fFuUlL")));
        int exponent = 0;
        const bool is_cheap = constant && std::frexp(*constant, &exponent) == 0.5;
        constexpr std::size_t k_reach = 64;
        const std::size_t begin = std::max(statement, at - std::min(at, k_reach));
        return !is_cheap && variables.any_in({begin, std::min(m_text.find(at, {";", "/"}) + 2, at + k_reach)});
    }

    /// Zero unless a call or a statement that writes starts here.
    std::size_t items_written(std::size_t at, std::size_t statement) const
    {
        const std::string_view name = m_text[at];
        if (m_text[at + 1] == "(" &&
            support::is_among(name, {"puts", "fputs", "putc", "fputc", "putchar", "fwrite", "write"})) {
            return 1;
        }
        const bool is_format = m_text[at + 1] == "(" && support::is_among(name, {"printf", "fprintf"});
        const bool is_first = at == statement || (at == statement + 2 && m_text[at - 1] == "::");
        const bool is_stream = m_text[at + 1] == "<<" && m_text.is_name(at) && is_first;
        std::size_t items = 0;
        const std::string_view separator = is_format ? "," : "<<";
        for (at += is_format ? 1 : 0; (is_format || is_stream) && (items == 0 || m_text[at] == separator); ++items) {
            at = m_text.find(at + 1, {separator, ";"});
        }
        return is_stream ? items - 1 : items;
    }

    void count_accesses(TokenRange body, const LoopVariables& variables, Facts& facts) const
    {
        for (std::size_t name = body.begin; name < body.end; ++name) {
            Stride stride = Stride::invariant;
            // C stores the last subscript contiguously.
            for (std::size_t at = name + 1; m_text.is_name(name) && m_text[at] == "["; at = m_text.after(at)) {
                stride = std::max(stride == Stride::unit ? Stride::regular : stride, variables.of(m_text.inside(at)));
            }
            facts.unit_stride += stride == Stride::unit ? 1 : 0;
            facts.regular_stride += stride == Stride::regular ? 1 : 0;
            facts.irregular_stride += stride == Stride::irregular ? 1 : 0;
        }
    }

    CText m_text;
    std::string m_file;
    std::string m_routine;
    std::vector<Region> m_regions;
};

} // namespace

std::vector<Region> read_c_regions(std::string_view source, const std::string& file)
{
    return CReader(source, file).read();
}

} // namespace lamarck::tools::diagnose
