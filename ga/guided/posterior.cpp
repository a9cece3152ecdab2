#include "ga/guided/posterior.hpp"

#include "models/summary.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::ga::guided {
namespace {

/// Where the evaluator repeats the contenders, the model need not tell them apart, and gains from seeing more of how
/// slow the others are. Where it gets single samples, the low costs need the resolution.
double typical_share_of(const std::vector<Trial>& trials, const SurrogateOptions& options)
{
    const auto is_repeated = [](const Trial& trial) { return trial.has_several_samples; };
    return std::any_of(trials.begin(), trials.end(), is_repeated) ? options.typical_share_with_repeats
                                                                  : options.typical_share;
}

} // namespace

Posterior::Posterior(const Encoding& encoding, const std::vector<Trial>& trials, const models::Kernel& kernel,
                     bool is_deterministic, const SurrogateOptions& options)
    : m_encoding(encoding), m_trials(trials), m_options(options), m_kernel(kernel), m_costs(costs_of(trials)),
      m_warp(m_costs, is_deterministic ? 1 : options.rank_share_under_noise, typical_share_of(trials, options)),
      m_process(kernel, observe()), m_measured_noise(measure_noise())
{
    rank(is_deterministic);
}

double Posterior::expectation(const problems::Configuration& configuration) const
{
    const double trust = 1 / (1 + static_cast<double>(m_trials.size()) / m_options.trials_to_halve_prior_mean);
    return trust * m_options.score_per_prior_mean * m_encoding.prior_mean(configuration);
}

/// The trials that were cut short come last. Each gets what the others predict for it, given that it exceeds its bound.
models::Observations Posterior::observe() const
{
    models::Observations observations{models::Points(m_encoding.width())};
    models::Points cut_short(m_encoding.width());
    std::vector<double> bounds;
    for (std::size_t index = 0; index < m_trials.size(); ++index) {
        const Trial& trial = m_trials[index];
        const double value = m_warp(m_costs[index]) - expectation(trial.asked);
        if (trial.is_ok() || std::isinf(m_costs[index])) {
            observations.add(trial.point, value, std::max<std::size_t>(trial.costs.size(), 1));
        } else {
            cut_short.add(trial.point);
            bounds.push_back(value);
        }
    }
    if (!bounds.empty()) {
        const auto predictions = models::GaussianProcess(m_kernel, observations).predict(cut_short);
        for (std::size_t index = 0; index < bounds.size(); ++index) {
            observations.add(cut_short[index], predictions[index].mean_above(bounds[index]));
        }
    }
    return observations;
}

std::optional<double> Posterior::measure_noise() const
{
    double squares = 0;
    std::size_t repeats = 0;
    for (const Trial& trial : m_trials) {
        if (trial.costs.size() < 2) {
            continue;
        }
        std::vector<double> scores(trial.costs.size());
        std::transform(trial.costs.begin(), trial.costs.end(), scores.begin(), std::cref(m_warp));
        const double centre = models::median(scores);
        for (const double score : scores) {
            squares += (score - centre) * (score - centre);
        }
        repeats += scores.size() - 1;
    }
    return repeats < m_options.fewest_repeats ? std::nullopt : std::optional(squares / static_cast<double>(repeats));
}

// The kernel's noise includes whatever the model fails to explain. Only the part that repeats confirm is taken off.
void Posterior::rank(bool is_deterministic)
{
    const double noise = is_deterministic ? 0 : m_measured_noise.value_or(m_kernel.noise);
    const double share = std::min(noise / m_kernel.noise, 1.0);
    std::size_t observation = 0;
    for (std::size_t index = 0; index < m_trials.size(); ++index) {
        const Trial& trial = m_trials[index];
        if (trial.is_ok()) {
            m_ranking.push_back({&trial, m_warp(trial.cost) - share * m_process.residual(observation)});
        }
        observation += trial.is_ok() || std::isinf(m_costs[index]) ? 1 : 0;
    }
    std::stable_sort(m_ranking.begin(), m_ranking.end(),
                     [](const RankedTrial& a, const RankedTrial& b) { return a.estimate < b.estimate; });
}

} // namespace lamarck::ga::guided
