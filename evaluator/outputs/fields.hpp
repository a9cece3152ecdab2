#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// A line of output as numbers, words and single other characters. White space only parts them.
namespace lamarck::evaluator {

/// Stands in a text for what is not compared: a metric's value, or what the user ignores.
constexpr char k_left_out = '\x1a';

struct Field {
    std::string_view text;       ///< Of a number, with its unit.
    std::optional<double> value; ///< In seconds, bytes and so on. It may be NaN or infinite.
    double step = 0;             ///< What its last digit is worth.
    bool is_whole = false;
    bool has_unit = false;

    bool is_word() const;
};

/// The views point into the line.
std::vector<Field> fields_of(std::string_view line);

/// Those that lie in none of these parts of the line, each with its position among all. Marks are the single
/// characters.
std::vector<std::pair<Field, std::size_t>> fields_outside(std::string_view line,
                                                          const std::vector<std::string_view>& parts, bool with_marks);

/// Equal for lines that differ only in their numbers.
std::uint64_t shape_of(const std::vector<Field>& fields);

/// The parts of a line that give a time of day, or a date of this year or the last.
std::vector<std::string_view> timestamps_in(std::string_view line);

} // namespace lamarck::evaluator
