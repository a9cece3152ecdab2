#include "tools/fortran/output/formats.hpp"

#include "support/text.hpp"
#include "tools/fortran/syntax/expression.hpp"

#include <algorithm>
#include <vector>

namespace lamarck::tools::fortran {

namespace {

constexpr std::size_t k_most_values = 1000000;

class FormatReader {
public:
    explicit FormatReader(std::string_view format)
    {
        // Blanks mean nothing in a format, and what its strings say does not matter here.
        char quote = 0;
        for (const char c : support::to_lower(format)) {
            if (c == '\'' || c == '"') {
                m_text += quote == 0 ? "'" : "";
                quote = quote == 0 ? c : (quote == c ? '\0' : quote);
            } else if (quote == 0 && !support::is_space(c)) {
                m_text += c;
            }
        }
    }

    FormatShape run()
    {
        m_groups.push_back({});
        if (!accept("(")) {
            refuse("is not understood");
        }
        while (m_shape.obstacle.empty() && !m_groups.empty()) {
            item();
        }
        if (m_at != m_text.size()) {
            refuse("is not understood");
        }
        return m_shape;
    }

private:
    struct Group {
        std::size_t repeat = 1;
        std::size_t values = 0;
    };

    void refuse(const std::string& reason) { m_shape.obstacle = m_shape.obstacle.empty() ? reason : m_shape.obstacle; }

    bool accept(std::string_view word)
    {
        const bool is_there = std::string_view(m_text).substr(m_at).starts_with(word);
        m_at += is_there ? word.size() : 0;
        return is_there;
    }

    bool accept(std::initializer_list<std::string_view> words)
    {
        return std::ranges::any_of(words, [this](std::string_view word) { return accept(word); });
    }

    std::size_t number(std::size_t otherwise)
    {
        const std::size_t start = m_at;
        std::size_t value = 0;
        for (; m_at < m_text.size() && support::is_digit(m_text[m_at]); ++m_at) {
            value = std::min(value * 10 + static_cast<std::size_t>(m_text[m_at] - '0'), k_most_values);
        }
        return m_at > start ? value : otherwise;
    }

    void count(std::size_t values)
    {
        std::size_t& total = m_groups.empty() ? m_shape.values : m_groups.back().values;
        total += values;
        if (total >= k_most_values) {
            refuse("takes too many values");
        }
    }

    /// A mode lasts to the end of the statement, so the next pass would start in it. That is harmless unless data
    /// precede it.
    void mode(bool has_mattered)
    {
        if (has_mattered) {
            refuse("changes a mode such as the scale factor or the sign, which would carry over to the next line");
        }
    }

    void data(std::size_t repeat, bool is_real)
    {
        number(0);
        if (accept(".")) {
            number(0);
            if (is_real && accept("e")) {
                number(0);
            }
        }
        count(repeat);
        m_has_data = true;
        m_has_reals = m_has_reals || is_real;
    }

    void item()
    {
        accept(",");
        accept({"-", "+"});
        const std::size_t repeat = number(1);
        if (accept("(")) {
            m_groups.push_back({repeat, 0});
            m_shape.has_groups = true;
        } else if (accept(")")) {
            const Group group = m_groups.back();
            m_groups.pop_back();
            count(group.repeat * group.values);
        } else if (accept("p")) {
            m_sets_scale = m_sets_scale || !m_has_reals;
            mode(!m_sets_scale);
        } else if (accept({"sp", "ss", "s", "bn", "bz", "dc", "dp", "ru", "rd", "rz", "rn", "rc", "rp"})) {
            mode(m_has_data);
        } else if (accept("tr")) {
            number(0);
        } else if (accept("t")) {
            // After a tab that goes back, libgfortran can show what an earlier record left in its buffer.
            refuse("has tabs, whose effect depends on what was written before");
        } else if (accept("/")) {
            m_shape.has_slashes = true;
        } else if (accept({"i", "a", "l", "b", "o", "z"})) {
            data(repeat, false);
        } else if (!accept("dt") && accept({"es", "en", "e", "f", "d", "g"})) {
            data(repeat, true);
        } else if (!accept({"'", "x"})) {
            refuse(accept({":", "*", "$"}) ? "has ':', '*' or '$', and so depends on where the list ends"
                                           : "is not understood");
        }
    }

    std::string m_text;
    std::size_t m_at = 0;
    std::vector<Group> m_groups;
    bool m_has_data = false;
    bool m_has_reals = false;
    /// Each pass sets the scale factor before it needs it.
    bool m_sets_scale = false;
    FormatShape m_shape;
};

} // namespace

FormatShape shape_of_format(std::string_view format)
{
    return FormatReader(format).run();
}

} // namespace lamarck::tools::fortran
