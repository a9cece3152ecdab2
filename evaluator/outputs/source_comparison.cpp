#include "evaluator/outputs/source_comparison.hpp"

#include "evaluator/outputs/lines.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::evaluator {
using problems::OutputDifference;
using problems::OutputRule;
using support::in_quotes;
namespace {

using Source = RunOutput::Source;
using OutputLines = std::vector<OutputLine>;

constexpr std::size_t k_lines_tried = 8; ///< As the partner of a line whose shape has changed.

/// A number that varies by less than this in the baseline is a result with rounding errors.
constexpr double k_most_rounding = 1e-6;
constexpr double k_billion = 1e9;

bool is_same_text(const Field& a, const Field& b)
{
    return a.text == b.text ||
           (a.has_unit && support::replace_all(a.text, " ", "") == support::replace_all(b.text, " ", ""));
}

/// Pausing a run changes what its wall clocks show, but not its CPU clocks, so those are recognised by their values.
bool shows_cpu_time(const Field& field, double unit, const RunOutput& run)
{
    constexpr double k_least_share = 0.7;
    const double seconds = *field.value * unit;
    const double step = field.step * unit;
    return seconds >= k_least_share * run.cpu_seconds - step && seconds <= run.cpu_seconds + step / 2;
}

class SourceComparison {
public:
    SourceComparison(const ComparisonContext& context, const Source& source, std::uint64_t key)
        : m_context(context), m_source(source), m_key(key), m_prefix(place_prefix(source))
    {
    }

    Mismatches with(const Source& actual)
    {
        if (m_source.is_binary || actual.is_binary) {
            return {{m_key, {m_prefix + "has other bytes", "", m_source.file}}};
        }
        std::map<std::uint64_t, std::pair<OutputLines, OutputLines>> groups;
        for (const OutputLine& line : lines_of_output(m_source.text)) {
            groups[line.shape].first.push_back(line);
        }
        for (const OutputLine& line : lines_of_output(actual.text)) {
            groups[line.shape].second.push_back(line);
        }
        for (auto& [shape, group] : groups) {
            compare_group(group.first, group.second);
        }
        compare_leftovers();
        std::sort(m_partners.begin(), m_partners.end());
        const auto turn = std::adjacent_find(m_partners.begin(), m_partners.end(),
                                             [](const auto& a, const auto& b) { return a.second > b.second; });
        if (m_found.empty() && turn != m_partners.end() && !varies(order_key(m_key))) {
            m_found.push_back({order_key(m_key),
                               {fmt::format("{}line {} is out of order", m_prefix, turn->second), "", m_source.file}});
        }
        return std::move(m_found);
    }

private:
    bool varies(std::uint64_t key) const { return m_context.reference.varying.contains(key); }
    bool is_full(std::size_t more = 0) const
    {
        return !m_context.is_learning && m_found.size() + more >= k_most_differences;
    }

    void compare_group(OutputLines& expected, OutputLines& actual)
    {
        const bool is_count_free =
            !expected.empty() && !actual.empty() && expected.size() != actual.size() &&
            (varies(count_key(m_key, expected.front())) ||
             m_context.echoes.explain(std::to_string(expected.size()), std::to_string(actual.size()), ""));
        Mismatches found = compare_in_order(expected, actual);
        // Threads and ranks print in any order.
        if (!found.empty() && (is_count_free || expected.size() == actual.size()) &&
            std::max(expected.size(), actual.size()) > 1) {
            OutputLines sorted_expected = by_text(expected);
            OutputLines sorted_actual = by_text(actual);
            Mismatches fewer = compare_in_order(sorted_expected, sorted_actual);
            if (fewer.empty() || (fewer.size() < found.size() && !is_full(found.size()))) {
                found = std::move(fewer);
                expected = std::move(sorted_expected);
                actual = std::move(sorted_actual);
            }
        }
        std::move(found.begin(), found.end(), std::back_inserter(m_found));
        if (is_count_free) {
            return;
        }
        const std::size_t common = std::min(expected.size(), actual.size());
        for (std::size_t index = 0; index < common; ++index) {
            m_partners.emplace_back(expected[index].number, actual[index].number);
        }
        m_missing.insert(m_missing.end(), expected.begin() + static_cast<std::ptrdiff_t>(common), expected.end());
        m_extra.insert(m_extra.end(), actual.begin() + static_cast<std::ptrdiff_t>(common), actual.end());
    }

    static OutputLines by_text(OutputLines lines)
    {
        std::stable_sort(lines.begin(), lines.end(), [](const auto& a, const auto& b) { return a.text < b.text; });
        return lines;
    }

    Mismatches compare_in_order(const OutputLines& expected, const OutputLines& actual) const
    {
        Mismatches found;
        for (std::size_t index = 0; index < std::min(expected.size(), actual.size()) && !is_full(found.size());
             ++index) {
            Mismatches more = compare_lines(expected[index], actual[index]).value_or(Mismatches());
            std::move(more.begin(), more.end(), std::back_inserter(found));
        }
        return found;
    }

    /// Lines whose words have changed, and those that have no partner.
    void compare_leftovers()
    {
        const auto is_earlier = [](const OutputLine& a, const OutputLine& b) { return a.number < b.number; };
        std::sort(m_missing.begin(), m_missing.end(), is_earlier);
        std::sort(m_extra.begin(), m_extra.end(), is_earlier);
        std::size_t next = 0;
        OutputLines unmatched;
        for (auto line = m_extra.begin(); line != m_extra.end() && !is_full(); ++line) {
            std::optional<std::pair<std::size_t, Mismatches>> best;
            for (std::size_t index = next; index < std::min(next + k_lines_tried, m_missing.size()); ++index) {
                auto found = compare_lines(m_missing[index], *line);
                if (found && (!best || found->size() < best->second.size())) {
                    best.emplace(index, std::move(*found));
                }
            }
            if (!best) {
                unmatched.push_back(*line);
                continue;
            }
            for (; next < best->first; ++next) {
                note_unmatched(m_missing[next], true);
            }
            ++next;
            std::move(best->second.begin(), best->second.end(), std::back_inserter(m_found));
        }
        for (; next < m_missing.size(); ++next) {
            note_unmatched(m_missing[next], true);
        }
        for (const OutputLine& line : unmatched) {
            note_unmatched(line, false);
        }
    }

    void note_unmatched(const OutputLine& line, bool is_missing)
    {
        const std::vector<Field> fields = fields_of(line.text);
        // The error stream also has warnings, which other settings may bring about.
        const bool is_warning = m_source.kind == Source::Kind::err && !is_missing;
        const bool is_echo =
            fields_outside(line.text, m_context.echoes.words_in(line.text), false).empty() &&
            (!m_context.echoes.words_in(line.text).empty() || support::trim(line.text).front() == k_left_out);
        if (is_full() || is_warning || is_echo || varies(count_key(m_key, line)) ||
            (!is_missing && varies(extra_lines_key(m_key)))) {
            return;
        }
        const std::string text = in_quotes(support::replace_all(support::trim(line.text), {&k_left_out, 1}, "..."));
        const OutputDifference difference{
            is_missing ? fmt::format("{}the baseline's line {} is missing: {}", m_prefix, line.number, text)
                       : fmt::format("{}line {} is not in the baseline's: {}", m_prefix, line.number, text),
            regex_for(line, fields.size()), m_source.file};
        m_found.push_back({count_key(m_key, line), difference});
        if (!is_missing && m_context.is_learning) {
            m_found.push_back({extra_lines_key(m_key), difference});
        }
    }

    /// Nothing if they are not the same kind of line.
    std::optional<Mismatches> compare_lines(const OutputLine& expected, const OutputLine& actual) const
    {
        if (expected.text == actual.text) {
            return Mismatches();
        }
        auto found = compare_fields(expected, actual, {}, {});
        if ((found && found->empty()) || m_context.rule.is_exact) {
            return found;
        }
        const auto passed_over = [&](std::string_view line) {
            std::vector<std::string_view> parts = timestamps_in(line);
            const std::vector<std::string_view> words = m_context.echoes.words_in(line);
            parts.insert(parts.end(), words.begin(), words.end());
            return parts;
        };
        auto fewer = compare_fields(expected, actual, passed_over(expected.text), passed_over(actual.text));
        return fewer ? fewer : found;
    }

    std::optional<Mismatches> compare_fields(const OutputLine& expected, const OutputLine& actual,
                                             const std::vector<std::string_view>& expected_parts,
                                             const std::vector<std::string_view>& actual_parts) const
    {
        // A list of flags has as many commas or quotes as it has flags.
        const bool with_marks = expected_parts.empty() && actual_parts.empty();
        const auto wanted = fields_outside(expected.text, expected_parts, with_marks);
        const auto given = fields_outside(actual.text, actual_parts, with_marks);
        if (wanted.size() != given.size()) {
            return std::nullopt;
        }
        Mismatches found;
        std::size_t other_words = 0;
        for (std::size_t index = 0; index < wanted.size() && (found.empty() || !is_full(found.size())); ++index) {
            const auto& [a, position] = wanted[index];
            const Field& b = given[index].first;
            if (const std::uint64_t key = is_same_text(a, b) ? 0 : field_key(m_key, expected, position);
                key != 0 && !agree(a, b, variation_of(m_context.reference, m_key, expected, position), expected.text)) {
                other_words += a.value && b.value ? 0 : 1;
                found.push_back(
                    mismatch(key, a, b, actual.number, m_context.is_learning ? "" : regex_for(expected, position)));
            }
        }
        return 2 * other_words <= wanted.size() + 1 ? std::optional(std::move(found)) : std::nullopt;
    }

    bool agree(const Field& a, const Field& b, std::optional<double> variation, std::string_view line) const
    {
        if (!variation) {
            // A result that varies anyway must still be a number.
            return !b.value || std::isfinite(*b.value) || (a.value && !std::isfinite(*a.value)) ||
                   m_context.is_learning;
        }
        if (a.value && b.value && std::isfinite(*a.value) && std::isfinite(*b.value)) {
            const OutputRule& rule = m_context.rule;
            // Whole numbers are counts and checksums, which rounding does not touch.
            const double relative = a.is_whole && b.is_whole ? 0 : std::max(rule.relative, *variation);
            const double tolerance = std::max(rule.absolute, relative * std::abs(*a.value));
            // Long ones differ in digits that a double does not hold.
            const bool is_close =
                std::abs(*a.value - *b.value) <= tolerance && tolerance >= (a.is_whole && b.is_whole ? 1 : DBL_MIN);
            if (is_close || (!rule.is_exact && is_cpu_clock(a, b))) {
                return true;
            }
        }
        return m_context.echoes.explain(a.text, b.text, line);
    }

    bool is_cpu_clock(const Field& a, const Field& b) const
    {
        constexpr double k_fewest_ticks = 100;
        const auto shows = [&](double unit) {
            return shows_cpu_time(a, unit, m_context.baseline) && shows_cpu_time(b, unit, m_context.run);
        };
        return *a.value > 0 && (!a.is_whole || a.has_unit || *a.value >= k_fewest_ticks) &&
               (shows(1) || (!a.has_unit && a.is_whole && shows(1e-3)));
    }

    Mismatch mismatch(std::uint64_t key, const Field& a, const Field& b, std::size_t line, std::string regex) const
    {
        Mismatch found{
            key,
            {fmt::format("{}line {} has {} in place of {}", m_prefix, line, in_quotes(b.text), in_quotes(a.text)),
             std::move(regex), m_source.file}};
        if (a.value && b.value && !(a.is_whole && b.is_whole) && std::isfinite(*b.value / *a.value)) {
            found.difference.relative = std::abs(*b.value / *a.value - 1);
            const bool is_unix_time = *a.value > k_billion && *a.value < 3 * k_billion;
            found.is_rounding = *found.difference.relative < k_most_rounding && !a.has_unit && !is_unix_time;
        }
        return found;
    }

    const ComparisonContext& m_context;
    const Source& m_source;
    std::uint64_t m_key;
    std::string m_prefix;
    Mismatches m_found;
    std::vector<std::pair<std::size_t, std::size_t>> m_partners; ///< The numbers of lines that were matched.
    OutputLines m_missing;
    OutputLines m_extra;
};

} // namespace

Mismatches compare_source(const ComparisonContext& context, const Source& expected, std::uint64_t key,
                          const Source& actual)
{
    return SourceComparison(context, expected, key).with(actual);
}

std::string place_prefix(const Source& source)
{
    return source.kind == Source::Kind::out ? "" : name_of(source) + ": ";
}

} // namespace lamarck::evaluator
