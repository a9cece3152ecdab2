#include "problems/file/headings.hpp"

#include "problems/file/problem_file.hpp"
#include "support/error.hpp"
#include "support/formats/csv.hpp"
#include "support/formats/json_field.hpp"
#include "support/text.hpp"

#include <array>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::problems {
namespace {

struct TimeUnit {
    std::string_view symbol;
    double nanoseconds;
    std::string_view spellings;
};

// The files of the benchmark hub say "miliseconds".
constexpr std::array<TimeUnit, 6> k_time_units{{{"ns", 1, " ns nsec nanosecond nanoseconds "},
                                                {"µs", 1e3, " µs μs us usec microsecond microseconds "},
                                                {"ms", 1e6, " ms msec millisecond milliseconds miliseconds "},
                                                {"s", 1e9, " s sec secs second seconds "},
                                                {"min", 6e10, " min minute minutes "},
                                                {"h", 3.6e12, " h hour hours "}}};

constexpr std::string_view k_time_words = " time runtime walltime wallclock wall elapsed duration latency seconds "
                                          "milliseconds microseconds nanoseconds ms zeit laufzeit ";
constexpr std::string_view k_cost_words = " performance energy power cost loss error cycles memory footprint edp ";
constexpr std::string_view k_gain_words = " flop flops mflop mflops gflop gflops tflop tflops mlups glups gb gib "
                                          "throughput bandwidth speedup score fitness accuracy efficiency fps ";
constexpr std::string_view k_closing_words = " mean avg average median total best per in ";

bool is_word_of(std::string_view words, const std::string& word)
{
    return support::contains(words, " " + word + " ");
}

const TimeUnit* find_time_unit(std::string_view unit)
{
    for (const TimeUnit& known : k_time_units) {
        if (is_word_of(known.spellings, support::to_lower(support::trim(unit)))) {
            return &known;
        }
    }
    return nullptr;
}

/// The words of a name, in lower case: `ElapsedTime` gives `elapsed` and `time`.
std::vector<std::string> words_of_name(std::string_view name)
{
    std::string spaced;
    char before = ' ';
    for (const char c : name) {
        spaced += before >= 'a' && before <= 'z' && c >= 'A' && c <= 'Z' ? " " : "";
        spaced += support::is_name_part(c) && c != '_' ? c : ' ';
        before = c;
    }
    return support::split_words(support::to_lower(spaced));
}

/// The word that says what is measured: `time` in `kernel_time_mean_ms`, but `steps` in `time_steps`.
std::string head_word(std::string_view name)
{
    std::vector<std::string> words = words_of_name(name);
    while (words.size() > 1 && (is_word_of(k_closing_words, words.back()) || find_time_unit(words.back()) != nullptr ||
                                support::is_digit(words.back().front()))) {
        words.pop_back();
    }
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
            heading.unit = unit_symbol(unit);
        }
    }
    return heading;
}

std::optional<Direction> direction_by_name(std::string_view name)
{
    const std::string word = head_word(name);
    if (is_word_of(k_time_words, word) || is_word_of(k_cost_words, word)) {
        return Direction::minimize;
    }
    return is_word_of(k_gain_words, word) ? std::optional(Direction::maximize) : std::nullopt;
}

bool names_run_time(std::string_view name)
{
    const std::string lower = support::to_lower(name);
    return is_word_of(k_time_words, head_word(name)) && !support::contains(lower, "compil") &&
           !support::contains(lower, "build");
}

std::string unit_in_name(std::string_view name)
{
    const std::vector<std::string> words = words_of_name(name);
    // In `time_min`, `min` more likely means minimum than minutes.
    const bool is_duration = is_word_of(k_time_words, head_word(name)) && words.back() != "min";
    const TimeUnit* unit = is_duration ? find_time_unit(words.back()) : nullptr;
    return unit != nullptr ? std::string(unit->symbol) : "";
}

std::string unit_symbol(std::string_view unit)
{
    const TimeUnit* known = find_time_unit(unit);
    return std::string(known != nullptr ? known->symbol : support::trim(unit));
}

std::optional<double> unit_factor(std::string_view from, std::string_view to)
{
    const TimeUnit* source = find_time_unit(from);
    const TimeUnit* target = find_time_unit(to);
    if (source != nullptr && target != nullptr) {
        return source->nanoseconds / target->nanoseconds;
    }
    return support::to_lower(from) == support::to_lower(to) ? std::optional(1.0) : std::nullopt;
}

std::string unit_mismatch_message(const std::string& metric, const std::string& found, const std::string& wanted)
{
    return fmt::format("{} is in {} here, but the problem has it in {}; convert it, or leave it out with --ignore",
                       support::in_quotes(metric), support::in_quotes(found), support::in_quotes(wanted));
}

Units known_units(const Problem& problem)
{
    try {
        return units_of(problem, read_procedure(problem));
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
