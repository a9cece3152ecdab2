#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

namespace lamarck::tools::anomalies {

/// The tuning constants of the detection. In a long trace even a tiny effect is significant, so most tests also have a
/// minimum effect size.
struct DetectionOptions {
    // Task sizes.
    /// With a size curve, the threshold is at least this times the median, so that the errors of an almost perfect
    /// fit are no anomalies.
    double min_ratio_to_curve = 1.02;
    double min_size_explained = 0.3;  ///< Sizes that explain this share of the durations confound a group...
    std::size_t min_sized_tasks = 20; ///< ...if it has at least this many tasks.

    // The search for causes.
    double anomalies_alpha = 0.01;     ///< The corrected significance level for an excess of anomalies.
    double slowness_alpha = 0.001;     ///< The corrected significance level for general slowness.
    int max_rounds = 6;                ///< For each symptom. A round finds at most one cause.
    double min_anomalies = 3;          ///< The fewest anomalies that make a cause.
    double min_rate_ratio = 2;         ///< A cause's rate of anomalies is at least this many times the others'.
    double min_slowdown = 1.1;         ///< Generally slow tasks take at least this many times as long as the others.
    double max_duration_ratio = 3;     ///< Ratios to the usual duration are clamped to this, to limit outliers' weight.
    double min_share_in_stretch = 0.1; ///< A stretch holds at least this share of the tasks that show the symptom.
    double max_merged_length = 1.25;   ///< Two stretches merge if they span at most this times their total length.
    double min_warm_up_loss = 0.002;   ///< A warm-up costs at least this share of all tasks' time.
    /// The idle gaps that are tried for a warm-up, in usual durations. Infinity stands for a type's first task on a
    /// resource. Pinto and others saw a GPU stay warm for about the duration of its kernel.
    std::vector<double> gap_lengths{0.25, 1.0, 4.0, 16.0, HUGE_VAL};
    std::vector<double> stretch_odds{1.5, 4.0, 30.0}; ///< The odds ratios for which the likeliest stretch is sought.

    // Modes.
    double min_share_for_modes = 0.002;  ///< Only groups with this share of all tasks' time are searched for modes.
    double min_share_of_mode = 0.75;     ///< The causes explain a slow mode if they hold this share of its tasks...
    double min_lead_over_fastest = 0.25; ///< ...and that share exceeds theirs of the fastest mode by this much.

    // Idle time.
    double min_idle_share = 0.3;   ///< A kind of resource is reported if it is idle for this share of the time.
    double min_idle_excess = 0.25; ///< A resource is reported if its idle share exceeds its kind's median by this.
};

} // namespace lamarck::tools::anomalies
