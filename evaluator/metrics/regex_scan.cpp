#include "evaluator/metrics/regex_scan.hpp"

#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::evaluator {
using support::Failure;
using support::in_quotes;
namespace {

constexpr std::size_t k_longest_number = 32;
constexpr std::size_t k_bytes_per_scan = 1U << 20U;
constexpr std::size_t k_longest_match = 1U << 16U;

/// What continues the number in `group` at the front of `after`.
std::string_view rest_of_number(std::string_view group, std::string_view after)
{
    static const support::Pattern k_rest(R"(\A(?:[.,]\d+|\.?[eEdD][-+]?\d+))");
    const auto rest = k_rest.find_all(after.substr(0, k_longest_number));
    if (rest.empty() || !support::is_digit(group.back())) {
        return {};
    }
    return rest[0].find_first_of(".,") == 0 && support::contains(group, ".") ? std::string_view() : rest[0];
}

/// What begins the number in `group` at the end of `before`.
std::string_view start_of_number(std::string_view group, std::string_view before)
{
    static const support::Pattern k_start(R"((?:\d+[.,]?|(?<!\w)\d+(?:[eE]|\.\d*[eEdD])[-+]?|(?<![^\s=:(])-)\z)");
    const auto start = k_start.find_all(before.substr(before.size() - std::min(before.size(), k_longest_number)));
    if (start.empty() || !support::is_digit(group.front())) {
        return {};
    }
    return start[0].ends_with(',') && support::contains(group, ".") ? std::string_view() : start[0];
}

/// `([\d.]+)` takes 1 or 5 from `1,5`, 1.2 or 05 from `1.2e-05`, and 2 from `-2`. Such a reading must not pass for
/// the number, unless the regex itself spells out the comma, point or minus at which it cuts.
void refuse_partial_number(const support::Pattern& pattern, const support::Pattern::Match& match, std::string_view text)
{
    const auto is_spelt = [&](char mark) {
        const std::string_view spelling = mark == ',' ? "," : mark == '.' ? "\\." : mark == '-' ? "-(" : "";
        return !spelling.empty() && support::contains(pattern.expression(), spelling);
    };
    std::string_view start = start_of_number(match.group, {text.begin(), match.group.begin()});
    std::string_view rest = rest_of_number(match.group, {match.group.end(), text.end()});
    if (!start.empty() && match.group.begin() != match.whole.begin() && is_spelt(start.back())) {
        start = {};
    }
    if (!rest.empty() && match.group.end() != match.whole.end() && is_spelt(rest.front())) {
        rest = {};
    }
    if (!start.empty() || !rest.empty()) {
        throw Failure(fmt::format("the regex takes only {} of {}; let its group take the whole number, as (\\S+) does",
                                  in_quotes(match.group), in_quotes(fmt::format("{}{}{}", start, match.group, rest))));
    }
}

/// The duration in several parts, such as `1m2.5s` or `1:02.50`, that the group lies in.
std::optional<std::pair<std::string_view, double>> duration_around(std::string_view group, std::string_view text)
{
    const std::size_t at = group.data() - text.data();
    const std::size_t before = text.find_last_not_of("0123456789:.,hmin ", at);
    for (std::size_t start = std::max(before + 1, at - std::min(at, k_longest_number)); start <= at; ++start) {
        const bool is_start = start == 0 || !(support::is_digit(text[start - 1]) || text[start - 1] == '.');
        if (const auto duration =
                is_start ? support::leading_duration(text.substr(start, 2 * k_longest_number)) : std::nullopt;
            duration && start + duration->length >= at + group.size()) {
            return std::pair(text.substr(start, duration->length), duration->seconds);
        }
    }
    return std::nullopt;
}

/// As in `(\d+)m` and `(\d+):`.
bool takes_first_part(const problems::MetricSource& metric)
{
    static const support::Pattern k_first_part(R"(\)(?::|[mh](?![a-z?]))[\\(\[.]|\)(?::|[mh])\z)");
    const auto* regex = std::get_if<problems::MetricSource::Regex>(&metric.from);
    return regex != nullptr && !k_first_part.matches(regex->pattern.expression()).empty();
}

/// As in `\d+:([\d.]+)`.
bool spells_colon(const support::Pattern& pattern)
{
    static const support::Pattern k_colon_after_number(R"([)+\]}]:|\\d:)");
    return !k_colon_after_number.matches(pattern.expression()).empty();
}

} // namespace

RegexScan::RegexScan(const problems::MetricSource& source, std::span<const problems::MetricSource> stage_metrics)
    : m_pattern(std::get<problems::MetricSource::Regex>(source.from).pattern),
      m_splits_durations(stage_metrics.size() > 1 &&
                         std::any_of(stage_metrics.begin(), stage_metrics.end(), takes_first_part)),
      m_values(source)
{
}

void RegexScan::feed(std::string_view bytes)
{
    if (m_text.size() >= k_bytes_per_scan) {
        scan(false);
    }
    m_text += bytes;
}

PrintedValues& RegexScan::finish()
{
    scan(true);
    if (!m_fault.empty()) {
        throw Failure(m_fault);
    }
    return m_values;
}

void RegexScan::scan(bool is_last)
{
    // What starts near the end may go on, so it waits for the next scan. That starts with a line, where there is one.
    std::size_t done = m_text.size();
    if (!is_last) {
        done -= k_longest_match;
        const std::size_t line = m_text.rfind('\n', done);
        const std::size_t edge = line != std::string::npos && line > done / 2 ? line : m_text.find_last_of(" \r", done);
        done = edge != std::string::npos && edge > done / 2 ? edge + 1 : done;
    }
    try {
        for (const support::Pattern::Match& match :
             m_fault.empty() ? m_pattern.matches(m_text) : std::vector<support::Pattern::Match>()) {
            const auto start = static_cast<std::size_t>(match.whole.data() - m_text.data());
            if (!is_last && start >= done) {
                break;
            }
            add(match);
            done = std::max(done, start + match.whole.size());
        }
    } catch (const Failure& failure) {
        m_fault = failure.what();
    }
    m_text.erase(0, done);
}

void RegexScan::add(const support::Pattern::Match& match)
{
    const std::string_view group = support::trim(match.group);
    if (group.empty()) {
        return m_values.add("");
    }
    if (const auto duration = duration_around(group, m_text)) {
        const std::string_view matched(std::max(duration->first.begin(), match.whole.begin()),
                                       std::min(duration->first.end(), match.whole.end()));
        const bool is_spelt = support::contains(matched, ":") && spells_colon(m_pattern);
        if (duration->first.size() == group.size() || !(m_splits_durations || is_spelt)) {
            return m_values.add(support::format_real(duration->second), support::find_unit("s"));
        }
        return m_values.add(std::string(group));
    }
    refuse_partial_number(m_pattern, match, m_text);
    // The unit may lie in the group or behind it.
    const std::string_view number = group.substr(0, group.find_last_of("0123456789") + 1);
    const auto unit = support::leading_unit(
        std::string_view(m_text).substr(number.data() + number.size() - m_text.data(), k_longest_number));
    const bool fits = unit && !number.empty() && number.size() + unit->length >= group.size();
    m_values.add(std::string(fits ? number : group), fits ? std::optional(unit->unit) : std::nullopt, m_text);
}

std::string_view whole_quantity(std::string_view group, std::string_view text)
{
    if (group.empty()) {
        return group;
    }
    if (const auto duration = duration_around(group, text)) {
        return duration->first;
    }
    const std::size_t start = group.data() - text.data();
    const auto unit = support::leading_unit(text.substr(start + group.size(), k_longest_number));
    return text.substr(start, group.size() + (unit ? unit->length : 0));
}

} // namespace lamarck::evaluator
