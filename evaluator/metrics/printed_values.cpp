#include "evaluator/metrics/printed_values.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::evaluator {
using support::Failure;
using support::in_quotes;
namespace {

using Pick = problems::MetricSource::Pick;

constexpr std::size_t k_values_per_batch = 4096;
constexpr std::size_t k_values_shown = 5;
constexpr std::size_t k_context_bytes = 1U << 16U;

} // namespace

void PrintedValues::add(std::string number, std::optional<support::Unit> unit, std::string_view context)
{
    m_mark.observe(number);
    if (!m_context && !context.empty() && support::contains(number, ",")) {
        m_context = support::tail(context, k_context_bytes);
    }
    m_last = {std::move(number), std::move(unit)};
    m_do_differ = m_do_differ || (m_count > 0 && !m_source.pick && m_last.str() != m_first.front().str());
    if (++m_count <= k_values_shown) {
        m_first.push_back(m_last);
    }
    if (m_source.pick > Pick::first) {
        m_waiting.push_back(m_last);
    }
    if (m_waiting.size() == k_values_per_batch) {
        fold();
    }
}

double PrintedValues::pick(std::string& unit)
{
    if (m_do_differ) {
        refuse_several();
    }
    const Pick pick = m_source.pick.value_or(Pick::last);
    if (pick <= Pick::first) {
        m_waiting = {pick == Pick::first ? m_first.front() : m_last};
    }
    fold();
    const double value = std::isnan(m_sum) || pick == Pick::sum ? m_sum
                         : pick == Pick::mean                   ? m_sum / static_cast<double>(m_count)
                         : pick == Pick::max                    ? *m_most
                                                                : *m_least;
    unit = unit.empty() && m_unit ? m_unit->name : unit;
    return value * conversion(m_unit ? m_unit->name : "", unit);
}

void PrintedValues::fold()
{
    for (const Printed& printed : std::exchange(m_waiting, {})) {
        const double value = value_of(printed);
        m_sum += value;
        m_least = std::min(m_least.value_or(value), value);
        m_most = std::max(m_most.value_or(value), value);
    }
}

double PrintedValues::value_of(const Printed& printed)
{
    auto number = m_mark.parse(printed.number);
    if (!number && may_be_grouped(printed)) {
        number = m_mark.parse(support::replace_all(printed.number, ",", ""));
    }
    if (!number) {
        throw Failure(support::DecimalMark::could_be_number(printed.number)
                          ? in_quotes(printed.number) + " is ambiguous; print it with a decimal point and no separators"
                          : in_quotes(printed.number) + " is not a number; take the number alone");
    }
    m_unit = m_unit ? m_unit : printed.unit;
    return *number * (printed.unit ? conversion(printed.unit->name, m_unit->name) : 1);
}

/// `1,234` is a thousand and more, unless the output has decimal commas, or has no points and this may be seconds.
bool PrintedValues::may_be_grouped(const Printed& printed) const
{
    static const support::Pattern k_decimal_comma(R"((?<![\d,.])(?:0,\d+|\d+,(?:\d\d?|\d{4,}))(?![\d,.]\d|\d))");
    static const support::Pattern k_decimal_point(R"((?<![\w.])\d+\.\d+(?![\d.]))");
    if (!m_context || !support::DecimalMark::is_ambiguous(printed.number) ||
        !k_decimal_comma.matches(*m_context).empty()) {
        return false;
    }
    const bool may_be_seconds =
        printed.unit ? printed.unit->dimension == "s" && printed.unit->factor >= 1 : m_source.name == "time";
    return !may_be_seconds || !k_decimal_point.matches(*m_context).empty();
}

void PrintedValues::refuse_several() const
{
    std::vector<std::string> shown;
    shown.reserve(m_first.size() + 1);
    for (const Printed& printed : m_first) {
        shown.push_back(in_quotes(printed.str()));
    }
    if (m_count > m_first.size()) {
        shown.push_back((m_count > m_first.size() + 1 ? "... " : "") + in_quotes(m_last.str()));
    }
    const bool is_table = std::holds_alternative<problems::MetricSource::CsvFile>(m_source.from);
    throw SeveralValues(fmt::format(
        R"({}: one run gives {} values: {}. Say which counts with "pick": "last", "first", "min", "max", "sum" or "mean")"
        " (for `lamarck flags`, with --pick), or {}.",
        m_source.place, m_count, support::join(shown, ", "),
        is_table ? R"(name one with "row")" : "ask for only one of them"));
}

double conversion(const std::string& from, const std::string& to)
{
    if (from == to || from.empty() || to.empty()) {
        return 1;
    }
    const auto factor = support::unit_factor(from, to);
    if (!factor) {
        throw Failure(
            fmt::format("it is in {} here, and in {} elsewhere; let the regex take only one kind of value", from, to));
    }
    return *factor;
}

} // namespace lamarck::evaluator
