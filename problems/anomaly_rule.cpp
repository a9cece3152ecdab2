#include "problems/anomaly_rule.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/core.h>

namespace lamarck::problems {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 5> k_named_rules{
    {{"tukey", "> q3 + 1.5 * iqr"},
     {"published", ">= q3 + 1.5 * iqr"},
     {"far", "> q3 + 3 * iqr"},
     {"hampel", "> median + 3 * mad"},
     {"sigma", "> mean + 3 * sd"}}};

/// In the order of values_of().
const std::vector<std::string> k_statistics{"n", "mean", "sd", "q1", "median", "q3", "iqr", "mad", "p90", "p95", "p99"};

std::vector<Value> values_of(const DurationSummary& s)
{
    return {Value(s.n),         Value(s.mean), Value(s.sd),  Value(s.q1),  Value(s.median), Value(s.q3),
            Value(s.q3 - s.q1), Value(s.mad),  Value(s.p90), Value(s.p95), Value(s.p99)};
}

Slot slot_of_statistic(const std::string& name)
{
    const auto found = std::find(k_statistics.begin(), k_statistics.end(), support::to_lower(name));
    if (found == k_statistics.end()) {
        throw support::InputError(fmt::format("{} is neither a rule (tukey, published, far, hampel, sigma) nor a "
                                              "statistic ({}); write a threshold like q3 + 3 * iqr",
                                              support::in_quotes(name), support::join(k_statistics, ", ")));
    }
    return found - k_statistics.begin();
}

} // namespace

struct AnomalyRule::Parts {
    explicit Parts(std::string_view text)
    {
        const auto skip = [&](std::string_view start) {
            const bool is_there = text.starts_with(start);
            text = support::trim(text.substr(is_there ? start.size() : 0));
            return is_there;
        };
        text = support::trim(text);
        for (const auto& [name, meaning] : k_named_rules) {
            text = support::to_lower(text) == name ? meaning : text;
        }
        if (text.starts_with("duration") && support::trim(text.substr(8)).starts_with('>')) {
            skip("duration");
        }
        is_inclusive = skip(">") && skip("=");
        threshold = text;
    }

    bool is_inclusive = false;
    std::string threshold;
};

AnomalyRule::AnomalyRule() : AnomalyRule("tukey", "the default rule") {}

AnomalyRule::AnomalyRule(const std::string& text, const std::string& place) : AnomalyRule(Parts(text), place) {}

AnomalyRule::AnomalyRule(const Parts& parts, const std::string& place)
    : m_is_inclusive(parts.is_inclusive), m_threshold(parts.threshold, place, slot_of_statistic)
{
    const DurationSummary example{100, 1.1, 0.3, 0.9, 1, 1.2, 0.2, 1.4, 1.6, 2};
    if (!m_threshold.evaluate(values_of(example)).value.is_number()) {
        throw support::InputError(fmt::format("{}: {} gives no number; write a threshold like q3 + 3 * iqr", place,
                                              support::in_quotes(parts.threshold)));
    }
}

std::string AnomalyRule::text() const
{
    return (m_is_inclusive ? "duration >= " : "duration > ") + m_threshold.text();
}

double AnomalyRule::threshold(const DurationSummary& summary) const
{
    const Value value = m_threshold.evaluate(values_of(summary)).value;
    return value.is_number() && !std::isnan(value.real()) ? value.real() : HUGE_VAL;
}

} // namespace lamarck::problems
