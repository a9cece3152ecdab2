#include "search/policies/reported_cutoff.hpp"

#include "models/summary.hpp"
#include "problems/file/protocol_reader.hpp"
#include "problems/file/proxies.hpp"

#include <algorithm>

namespace lamarck::search {
namespace {

/// Of the winner's evaluations that have seconds.
std::optional<double> seconds_of_winner(const Study& study)
{
    std::vector<double> seconds;
    for (const results::Evaluation& evaluation : study.writer().reader().evaluations(study.winner().value())) {
        if (evaluation.outcome.is_ok() && evaluation.outcome.seconds > 0) {
            seconds.push_back(evaluation.outcome.seconds);
        }
    }
    return seconds.empty() ? std::nullopt : std::optional(models::median(seconds));
}

std::optional<double> blind_cutoff(const Study& study, const problems::Problem& problem,
                                   const ReportedCutoffOptions& options)
{
    const results::Plan& plan = study.search().plan;
    const std::size_t failed = study.tuner().history().size() - study.earlier_trials() - study.running();
    if (!plan.cost_budget || failed >= options.blind_cutoffs) {
        return std::nullopt;
    }
    const double limit =
        problems::problem_of_proxy(problem.name) ? *plan.cost_budget : plan.last_start.value_or(*plan.cost_budget);
    const double cutoff = options.blind_share * *plan.cost_budget;
    return limit - study.spent_seconds() > options.least_share_left * *plan.cost_budget ? std::optional(cutoff)
                                                                                        : std::nullopt;
}

} // namespace

std::optional<double> reported_cutoff(const Study& study, const problems::Problem& problem, const Job& job,
                                      const ReportedCutoffOptions& options)
{
    const auto cutoff = problems::read_cutoff(problem, {});
    if (!cutoff || job.is_repeat() || job.configuration == problem.baseline) {
        return std::nullopt;
    }
    if (!study.winner()) {
        return blind_cutoff(study, problem, options);
    }
    const auto seconds = seconds_of_winner(study);
    if (!seconds) {
        return std::nullopt;
    }
    if (!cutoff->is_default) {
        return std::max(cutoff->factor * *seconds, *seconds + cutoff->slack);
    }
    // A `time` beyond the seconds has another unit, and then says nothing of how much of them is a set-up.
    const problems::Metrics metrics = study.writer().reader().trial(*study.winner()).metrics;
    const auto metric = metrics.find("time");
    const double time = metric == metrics.end() ? 0 : std::clamp(metric->second, 0.0, *seconds);
    // Of a proxy, it also matters how good the losers are.
    const bool is_tight = problem.is_deterministic && !problems::problem_of_proxy(problem.name);
    return (is_tight ? options.exact_factor : options.noisy_factor) * time +
           options.overhead_factor * (*seconds - time);
}

} // namespace lamarck::search
