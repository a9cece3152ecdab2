#include "tools/roofline/roofline.hpp"

#include "models/summary.hpp"
#include "problems/units.hpp"
#include "support/formats/json_field.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::tools::roofline {
using support::Json;
namespace {

/// Ceilings and timings are no more exact than this.
constexpr double k_roof_tolerance = 1.1;

/// Far above any real count, and small enough that no quotient overflows.
constexpr double k_largest_count = 1e30;

double count_from(std::string_view what, const std::string& text, const std::string& label,
                  const problems::Metrics& metrics, const problems::Assignment& options)
{
    const problems::MetricFormula formula(text, fmt::format("--{}", what), std::nullopt);
    std::vector<std::string> known;
    for (const auto& metric : metrics) {
        known.push_back(metric.first);
    }
    for (const std::string& name : formula.names()) {
        if (!metrics.contains(name) && options.get(name).is_none()) {
            throw support::InputError(
                fmt::format("the {} has no metric or option {}; give --{} a number or an expression{}", label,
                            support::in_quotes(name), what,
                            known.empty() ? "" : " over its options and " + support::join(known, ", ")));
        }
    }
    const problems::Value value = formula.evaluate(metrics, options).value;
    if (!value.is_number() || !(value.real() > 1 / k_largest_count && value.real() < k_largest_count)) {
        throw support::InputError(fmt::format("--{} {} is {} for the {}; it must be a positive number", what,
                                              support::in_quotes(text), value.is_none() ? "undefined" : value.str(),
                                              label));
    }
    return value.real();
}

Workload workload_from(const results::RooflineSetup& setup, const std::string& label, const problems::Metrics& metrics,
                       const problems::Assignment& options)
{
    return {label, count_from("flops", setup.flops, label, metrics, options),
            count_from("bytes", setup.bytes, label, metrics, options),
            count_from("time", setup.time, label, metrics, options)};
}

Workload workload_of(const search::BestResult& best_result, const results::Trial& trial,
                     const results::RooflineSetup& setup, const std::string& label)
{
    const problems::Problem& problem = best_result.selection.problem;
    problems::Metrics metrics = trial.metrics;
    // The search's own runs are biased in favour of what it picked, so those of the confirmation come first.
    const problems::Objective& objective = problem.goal.objective;
    for (std::size_t i = 0; best_result.race && i < best_result.race->candidates.size(); ++i) {
        const results::RaceResult::Candidate& candidate = best_result.race->candidates[i];
        if (candidate.trial == trial.key && !candidate.costs.empty() && metrics.contains(objective.formula.text())) {
            metrics[objective.formula.text()] = objective.cost_of(models::median(candidate.costs));
        }
    }
    const auto configuration = results::configuration_of(trial, problem);
    Workload workload =
        workload_from(setup, label, metrics, configuration ? problem.space.options(*configuration) : trial.asked);
    const problems::Units units = problems::declared_units(support::JsonField(problem.definition.document));
    if (const auto unit = units.find(setup.time); unit != units.end()) {
        const auto seconds = support::unit_factor(unit->second, "s");
        if (!seconds) {
            throw support::InputError(
                fmt::format("the unit of {0} is {1}; say what it is in seconds, as in --time '{0} * 1e-3'", setup.time,
                            support::in_quotes(unit->second)));
        }
        workload.seconds *= *seconds;
    }
    return workload;
}

} // namespace

double Roof::limit_at(double intensity) const
{
    return std::min(peak.per_second, bandwidth.per_second * intensity);
}

std::string Roof::share_of(const Workload& workload) const
{
    const double percent = 100 / headroom(workload);
    return percent < 10 ? fmt::format("{:.2g} %", percent) : fmt::format("{:.0f} %", percent);
}

std::string Roof::assess(const Workload& workload) const
{
    const double room = headroom(workload);
    const double to_peak = peak.per_second / workload.flop_rate();
    const std::string name = "The " + workload.label;
    if (to_peak * k_roof_tolerance < 1) {
        return fmt::format("{} is {:.3g} times as fast as the peak allows. Check the flop count, the unit of the time, "
                           "and the threads and precision of the ceilings.",
                           name, 1 / to_peak);
    }
    if (room * k_roof_tolerance < 1) {
        return fmt::format("{} moves {:.3g} times as many bytes as the memory can, so caches serve part of them, or "
                           "the count is too high. The peak leaves it a factor of {:.3g} at most.",
                           name, 1 / room, to_peak);
    }
    const bool is_memory = is_memory_bound(workload);
    const std::string share = fmt::format("{} reaches {} of what the {} allows", name, share_of(workload),
                                          is_memory ? "memory's bandwidth" : "peak");
    if (is_memory) {
        return share +
               (room < k_roof_tolerance
                    ? ": no room is left at this intensity."
                    : fmt::format(": it could be at most {:.3g} times as fast at this intensity.", room)) +
               fmt::format(
                   " Only fewer bytes per flop, as from blocking or fused loops, lead further, up to {:.3g} times.",
                   to_peak);
    }
    return share + (room < k_roof_tolerance
                        ? ": only fewer flops can make it faster."
                        : fmt::format(": it could be at most {:.3g} times as fast, with all threads, "
                                      "full vectors and fused multiply-adds.",
                                      room));
}

Json Roofline::json() const
{
    Json::Array points;
    for (const Workload& one : workloads) {
        points.push_back(Json::object({{"label", one.label},
                                       {"flops", one.flops},
                                       {"bytes", one.bytes},
                                       {"seconds", one.seconds},
                                       {"intensity", one.intensity()},
                                       {"gflops", one.flop_rate() / 1e9},
                                       {"limit_gflops", roof.limit_at(one.intensity()) / 1e9},
                                       {"bound", roof.is_memory_bound(one) ? "memory" : "compute"},
                                       {"room", roof.headroom(one)},
                                       {"assessment", roof.assess(one)}}));
    }
    return Json::object({{"peak_gflops", roof.peak.per_second / 1e9},
                         {"peak_method", roof.peak.method},
                         {"bandwidth_gbs", roof.bandwidth.per_second / 1e9},
                         {"bandwidth_method", roof.bandwidth.method},
                         {"ridge", roof.ridge()},
                         {"points", std::move(points)}});
}

std::vector<Workload> workloads_of(const search::BestResult& best_result, const results::RooflineSetup& setup)
{
    std::vector<Workload> workloads;
    const bool has_baseline = best_result.baseline && best_result.baseline->cost;
    if (has_baseline) {
        workloads.push_back(workload_of(best_result, *best_result.baseline, setup, "baseline"));
    }
    if (best_result.best && !(has_baseline && best_result.best->key == best_result.baseline->key)) {
        workloads.push_back(workload_of(best_result, *best_result.best, setup, "best configuration"));
    }
    return workloads;
}

Workload constant_workload(const results::RooflineSetup& setup)
{
    return workload_from(setup, "run", {}, {});
}

} // namespace lamarck::tools::roofline
