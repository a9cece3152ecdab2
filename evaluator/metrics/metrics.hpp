#pragma once

#include "evaluator/process/command.hpp"
#include "problems/stage.hpp"

#include <filesystem>
#include <span>

namespace lamarck::evaluator {

struct MetricContext {
    problems::AnomalyCounter count_anomalies = nullptr;
    std::span<const problems::MetricSource> stage_metrics;
    std::string* unit = nullptr; ///< In which the value is wanted, before its scale. If empty, it gets the printed one.
};

/// Reads one metric from a finished stage that ran in `folder`.
/// Throws SeveralValues, and InputError or Failure, saying why, if it is missing or is not plainly a number.
double extract_metric(const problems::MetricSource& source, const ProcessResult& result,
                      const std::filesystem::path& folder, const MetricContext& context = {});

/// What a JSON or CSV file holds beside the values of these metrics, as lines of text. Nothing if none of them reads
/// the file as JSON or CSV. Throws like extract_metric().
std::optional<std::string> rest_of_metric_file(std::span<const problems::MetricSource> metrics,
                                               const std::filesystem::path& folder, const std::filesystem::path& file);

/// The file that the metric is read from; empty if there is none.
std::string metric_file(const problems::MetricSource& source);

} // namespace lamarck::evaluator
