#pragma once

#include "evaluator/metrics/printed_values.hpp"

#include <span>

namespace lamarck::evaluator {

/// Finds a regex metric in a stream of any length, in bounded memory. A match may be up to 64 KiB long.
class RegexScan {
public:
    /// The source must be a regex, and outlive the scan. `stage_metrics` includes it.
    RegexScan(const problems::MetricSource& source, std::span<const problems::MetricSource> stage_metrics);

    void feed(std::string_view bytes);

    /// Throws Failure, saying why, if the regex has taken part of a number.
    PrintedValues& finish();

private:
    void scan(bool is_last);
    void add(const support::Pattern::Match& match);

    const support::Pattern& m_pattern;
    bool m_splits_durations; ///< Another metric takes the minutes, or this one does.
    PrintedValues m_values;
    std::string m_text;
    std::string m_fault;
};

/// The group of a match in `text`, widened to the duration that it is part of, or by the unit behind it.
std::string_view whole_quantity(std::string_view group, std::string_view text);

} // namespace lamarck::evaluator
