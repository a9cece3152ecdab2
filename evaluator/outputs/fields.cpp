#include "evaluator/outputs/fields.hpp"

#include "support/digest.hpp"
#include "support/numbers.hpp"
#include "support/pattern.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::evaluator {
using support::is_digit;
namespace {

bool is_letter(char c)
{
    return support::is_name_start(c) && c != '_';
}

bool is_letter_or_digit(char c)
{
    return is_letter(c) || is_digit(c);
}

class FieldReader {
public:
    explicit FieldReader(std::string_view line)
        : m_line(line), m_may_group(std::any_of(line.begin(), line.end(), support::is_space))
    {
    }

    Field read(std::size_t start) const
    {
        if (const auto duration = support::leading_duration(m_line.substr(start))) {
            return {m_line.substr(start, duration->length), duration->seconds, 1, false, true};
        }
        const bool has_sign = (at(start) == '-' || at(start) == '+') &&
                              (start == 0 || !is_letter_or_digit(at(start - 1)) || is_real_before(start));
        const std::size_t body = start + (has_sign ? 1 : 0);
        if (auto number = read_number(start, body)) {
            return *number;
        }
        const std::string_view word = m_line.substr(body, skip(body, is_letter_or_digit) - body);
        if (const std::string lower = word.size() == 3 || word.size() == 8 ? support::to_lower(word) : "";
            lower == "nan" || lower == "inf" || lower == "infinity") {
            return {m_line.substr(start, body + word.size() - start), lower == "nan" ? NAN : INFINITY};
        }
        return {m_line.substr(start, has_sign || word.empty() ? 1 : word.size())};
    }

private:
    char at(std::size_t position) const { return position < m_line.size() ? m_line[position] : '\0'; }

    std::size_t skip(std::size_t position, bool (*belongs)(char)) const
    {
        while (belongs(at(position))) {
            ++position;
        }
        return position;
    }

    /// Fortran leaves no space before the minus of a number that fills its column.
    bool is_real_before(std::size_t position) const
    {
        const std::size_t mark = m_line.find_last_not_of("0123456789", position - 1);
        return mark != std::string_view::npos && mark + 1 < position && m_line[mark] == '.';
    }

    /// In a row of a CSV file, which has no spaces, commas part numbers.
    std::size_t end_of_whole_part(std::size_t start) const
    {
        const std::size_t first = skip(start, is_digit);
        std::size_t end = first;
        while (m_may_group && first > start && first - start <= 3 && at(end) == ',' &&
               skip(end + 1, is_digit) == end + 4) {
            end += 4;
        }
        const bool is_in_list = (start > 0 && at(start - 1) == ',') || (at(end) == ',' && is_digit(at(end + 1)));
        return is_in_list ? first : end;
    }

    std::optional<Field> read_number(std::size_t start, std::size_t body) const
    {
        if (!is_digit(at(body)) && !(at(body) == '.' && is_digit(at(body + 1)))) {
            return std::nullopt;
        }
        const std::size_t whole = end_of_whole_part(body);
        const std::size_t mantissa = at(whole) == '.' && !is_letter(at(whole + 1)) ? skip(whole + 1, is_digit) : whole;
        const std::size_t power = mantissa + (at(mantissa + 1) == '-' || at(mantissa + 1) == '+' ? 2 : 1);
        const bool has_power = support::contains("eEdD", std::string(1, at(mantissa))) && is_digit(at(power));
        const std::size_t end = has_power ? skip(power, is_digit) : mantissa;
        const auto unit = support::leading_unit(m_line.substr(end));
        const auto value = support::parse_real(support::replace_all(m_line.substr(start, end - start), ",", ""));
        // Such as 0x1f and 3e4a, which are checksums.
        if (!value ||
            (!unit && mantissa == whole && (is_letter(at(end)) || (has_power && is_digit(at(mantissa + 1)))))) {
            return std::nullopt;
        }
        const double factor = unit ? unit->unit.factor : 1;
        const double exponent =
            has_power ? support::parse_real(m_line.substr(mantissa + 1, end - mantissa - 1)).value_or(0) : 0;
        const auto decimals = static_cast<double>(mantissa > whole ? mantissa - whole - 1 : 0);
        return Field{m_line.substr(start, end + (unit ? unit->length : 0) - start), *value * factor,
                     factor * std::pow(10.0, exponent - decimals), end == whole, unit.has_value()};
    }

    std::string_view m_line;
    bool m_may_group;
};

support::Pattern timestamp_pattern()
{
    const std::chrono::year_month_day today(std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now()));
    const int now = static_cast<int>(today.year());
    const std::string year = fmt::format("(?:{}|{}|{})", now - 1, now, now + 1);
    const std::string month = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*";
    const std::string time = R"([012]\d:[0-5]\d:[0-6]\d(?:[.,]\d+)?(?: ?[AP]M)?(?:Z| ?[-+]\d\d:?\d\d)?)";
    const std::string date = fmt::format(
        R"({0}[-/.]\d\d[-/.]\d\d|\d\d?[-/.]\d\d?[-/.]{0}|{1} +\d\d?,?(?: {2}(?: [A-Z]+)?)? {0}|\d\d?[- ]{1}[- ]{0})",
        year, month, time);
    return support::Pattern(fmt::format(
        R"((?<![\w.:])(?:(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?(?:{0})(?:[T _]+(?:{1}|\d\d:\d\d))?|{1})(?!\d))",
        date, time));
}

} // namespace

bool Field::is_word() const
{
    return !value && is_letter_or_digit(text.front());
}

std::vector<Field> fields_of(std::string_view line)
{
    const FieldReader reader(line);
    std::vector<Field> fields;
    for (std::size_t position = 0; position < line.size();) {
        position += support::is_space(line[position]) ? 1 : fields.emplace_back(reader.read(position)).text.size();
    }
    return fields;
}

std::vector<std::pair<Field, std::size_t>> fields_outside(std::string_view line,
                                                          const std::vector<std::string_view>& parts, bool with_marks)
{
    std::vector<std::pair<Field, std::size_t>> kept;
    std::size_t position = 0;
    for (const Field& field : fields_of(line)) {
        const auto holds_it = [&](std::string_view part) {
            return field.text.data() < part.data() + part.size() && part.data() < field.text.data() + field.text.size();
        };
        if (std::none_of(parts.begin(), parts.end(), holds_it) && (with_marks || field.value || field.is_word())) {
            kept.emplace_back(field, position);
        }
        ++position;
    }
    return kept;
}

std::uint64_t shape_of(const std::vector<Field>& fields)
{
    std::string shape;
    for (const Field& field : fields) {
        (shape += field.value ? "0" : field.text) += ' ';
    }
    return support::digest_of(shape).low;
}

std::vector<std::string_view> timestamps_in(std::string_view line)
{
    static const support::Pattern k_timestamp = timestamp_pattern();
    return k_timestamp.find_all(line);
}

} // namespace lamarck::evaluator
