#include "problems/file/headings.hpp"

#include "problems/file/problem_file.hpp"
#include "support/error.hpp"
#include "support/formats/csv.hpp"
#include "support/formats/json_field.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::problems {
namespace {

constexpr std::string_view k_time_words = " time runtime walltime wallclock wall elapsed duration latency seconds secs "
                                          "milliseconds microseconds nanoseconds ms zeit laufzeit ";
constexpr std::string_view k_cost_words = " energy power cost loss error cycles memory footprint edp ";
constexpr std::string_view k_gain_words =
    " flop flops mflop mflops gflop gflops tflop tflops mlups glups "
    "throughput bandwidth speedup score fitness accuracy efficiency fps iops qps tps ";
constexpr std::string_view k_closing_words = " mean avg average median min total best in bytes kb mb gb kib mib gib ";
constexpr std::string_view k_whole_run_words = " run wall clock real exec execution total mean avg average median ";

bool is_word_of(std::string_view words, const std::string& word)
{
    return support::contains(words, " " + word + " ");
}

bool is_time_unit(const std::string& word)
{
    return support::unit_factor(word, "s").has_value();
}

/// Without the closing ones that say nothing of what is measured: `kernel` and `time` of `kernel_time_mean_ms`.
std::vector<std::string> measure_words(std::string_view name)
{
    std::vector<std::string> words = support::words_of_name(name);
    while (words.size() > 1 && (is_word_of(k_closing_words, words.back()) || is_time_unit(words.back()) ||
                                support::is_digit(words.back().front()))) {
        words.pop_back();
    }
    return words;
}

/// `time` in `kernel_time_mean_ms`, but `steps` in `time_steps`.
std::string head_word(std::string_view name)
{
    const std::vector<std::string> words = measure_words(name);
    return words.empty() ? "" : words.back();
}

} // namespace

Heading parse_heading(std::string_view cell)
{
    cell = support::restore_formula(cell);
    Heading heading;
    if (const std::string_view mark = cell.substr(0, 2); mark == "$<" || mark == "<$" || mark == "$>" || mark == ">$") {
        heading.direction = support::contains(mark, "<") ? Direction::minimize : Direction::maximize;
        cell = support::trim(cell.substr(2));
    }
    heading.label = heading.name = cell;
    const std::size_t open = cell.ends_with(')') || cell.ends_with(']') ? cell.find_last_of("([") : 0;
    if (open != 0 && open != std::string_view::npos) {
        const std::string_view unit = cell.substr(open + 1, cell.size() - open - 2);
        const std::string_view name = support::trim(cell.substr(0, open));
        if (name.size() < open || direction_by_name(name)) {
            heading.name = name;
            heading.unit = support::unit_symbol(unit);
        }
    }
    return heading;
}

std::optional<Direction> direction_by_name(std::string_view name)
{
    const std::string spaced =
        " " + support::join(support::words_of_name(support::replace_all(name, "/", " per ")), " ") + " ";
    const std::size_t per = spaced.find(" per ");
    const std::string word = head_word(spaced.substr(0, per));
    const std::string divisor = per == std::string::npos ? "" : head_word(spaced.substr(per + 4));
    if (is_time_unit(divisor) || divisor == "day") {
        // `time / s` names a unit, and `ns/day` a rate.
        return is_word_of(k_cost_words, word)                          ? std::nullopt
               : is_word_of(k_time_words, word) && !is_time_unit(word) ? std::optional(Direction::minimize)
                                                                       : std::optional(Direction::maximize);
    }
    if (is_word_of(k_time_words, word) || is_word_of(k_cost_words, word) || (!divisor.empty() && is_time_unit(word))) {
        return Direction::minimize;
    }
    return is_word_of(k_gain_words, word) ? std::optional(Direction::maximize) : std::nullopt;
}

std::optional<Direction> direction_of(const Heading& heading)
{
    const auto by_unit = is_time_unit(heading.unit) ? Direction::minimize : direction_by_name(heading.unit);
    return heading.direction ? heading.direction : by_unit ? by_unit : direction_by_name(heading.name);
}

bool names_time(std::string_view name)
{
    return is_word_of(k_time_words, head_word(name));
}

bool names_run_time(std::string_view name)
{
    const std::vector<std::string> words = measure_words(name);
    return names_time(name) && words.back() != "latency" &&
           std::all_of(words.begin(), words.end() - 1,
                       [](const std::string& word) { return is_word_of(k_whole_run_words, word); });
}

std::string unit_in_name(std::string_view name)
{
    const auto unit = names_time(name) ? support::unit_ending(name) : std::nullopt;
    return unit ? support::unit_symbol(unit->name) : "";
}

std::string unit_mismatch_message(const std::string& metric, const std::string& found, const std::string& wanted)
{
    return fmt::format("{} is in {} here, but the problem has it in {}; convert it, or leave it out with --ignore",
                       support::in_quotes(metric), support::in_quotes(found), support::in_quotes(wanted));
}

Units known_units(const Problem& problem, const Units& printed)
{
    try {
        return units_of(problem, read_procedure(problem), printed);
    } catch (const support::InputError&) {
        return declared_units(support::JsonField(problem.definition.document));
    }
}

Value whole_if_possible(Value value)
{
    constexpr double k_largest_exact = 9e15;
    const bool is_whole = value.type() == Value::Type::real && value.real() == std::floor(value.real()) &&
                          std::abs(value.real()) < k_largest_exact;
    return is_whole ? Value(static_cast<std::int64_t>(value.real())) : value;
}

} // namespace lamarck::problems
