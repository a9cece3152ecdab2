#include "ga/guided/transfer_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lamarck::ga::guided {
using problems::Configuration;
namespace {

/// The positions of the lowest costs, and of others evenly by rank.
std::vector<std::size_t> training_subset(const std::vector<double>& costs, const TransferOptions& options)
{
    std::vector<std::size_t> order(costs.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return costs[a] < costs[b]; });
    if (order.size() > options.best_in_subset + options.others_in_subset) {
        const std::size_t rest = order.size() - options.best_in_subset;
        for (std::size_t index = 0; index < options.others_in_subset; ++index) {
            order[options.best_in_subset + index] =
                order[options.best_in_subset + index * rest / options.others_in_subset];
        }
        order.resize(options.best_in_subset + options.others_in_subset);
    }
    return order;
}

double variance_of(std::span<const double> values)
{
    const auto count = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    return std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / count - mean * mean;
}

} // namespace

TransferModel::TransferModel(Setting setting, std::span<const Trial> trials, std::span<const Pending> pending)
    : m_setting(std::move(setting)), m_scale(costs_of(trials)), m_tried(m_setting.encoding.space())
{
    for (const Trial& trial : trials) {
        m_tried.add(trial.asked);
    }
    const TransferOptions& options = m_setting.options;
    const std::vector<double> costs = costs_of(trials);
    std::vector<Configuration> configurations;
    std::vector<double> seen_regrets;
    std::vector<std::size_t> cut_short;
    for (const std::size_t index : training_subset(costs, options)) {
        if (!trials[index].is_ok() && std::isfinite(costs[index])) {
            cut_short.push_back(configurations.size());
        }
        configurations.push_back(trials[index].asked);
        seen_regrets.push_back(regret_of(m_scale.loss_of(costs[index])));
    }
    for (const std::vector<double>& losses : m_setting.transfer_prior.losses(configurations)) {
        m_references.push_back(*std::min_element(losses.begin(), losses.end()));
    }
    const Design seen = design(configurations);
    // A run that was cut short does not contradict sources that expect it to be worse still.
    for (const std::size_t row : cut_short) {
        seen_regrets[row] = models::Normal{seen.common[row], options.usual_unit}.mean_above(seen_regrets[row]);
    }
    m_fit = fit(seen, seen_regrets, {1, options.common_weight, options.common_deviation, options.single_deviation});
    // The prior chance of being unrelated grows, or sources whose weights have fallen to zero would stay trusted.
    const double patience_used = std::max(1.0, static_cast<double>(trials.size()) / options.trials_of_patience);
    const WeightPrior unrelated{std::min(1.0, options.unrelated_chance * patience_used * patience_used)};
    m_trust = 1 / (1 + std::exp(fit(seen, seen_regrets, unrelated).log_evidence - m_fit.log_evidence));
    if (!m_setting.is_deterministic) {
        m_best = m_setting.largest_regret;
        for (std::size_t index = 0; index < seen_regrets.size(); ++index) {
            m_best = std::min(m_best, seen_regrets[index] - m_fit.unit * m_fit.process->residual(index));
        }
    }
    add_pending(pending.last(std::min(pending.size(), options.most_pending)));
}

TransferModel::Design TransferModel::design(std::span<const Configuration> configurations) const
{
    const std::vector<double>& shares = m_setting.transfer_prior.shares();
    const TransferPrior::Losses losses = m_setting.transfer_prior.losses(configurations);
    const std::vector<double> corrections = m_setting.transfer_prior.corrections(configurations);
    Design design{models::Points(m_setting.encoding.width())};
    for (std::size_t index = 0; index < configurations.size(); ++index) {
        std::vector<double> regrets(shares.size());
        for (std::size_t source = 0; source < shares.size(); ++source) {
            regrets[source] = regret_of(losses[source][index] - m_references[source]);
        }
        const double common = std::inner_product(shares.begin(), shares.end(), regrets.begin(), 0.0);
        for (std::size_t source = 0; source < shares.size(); ++source) {
            regrets[source] = std::sqrt(shares[source]) * (regrets[source] - common);
        }
        design.points.add(m_setting.encoding.point_of(configurations[index]));
        design.prior_means.push_back(m_setting.uses_prior_mean
                                         ? m_setting.options.regret_per_prior_mean *
                                               m_setting.encoding.prior_mean(configurations[index])
                                         : 0);
        design.common.push_back(common + corrections[index]);
        design.departures.push_back(std::move(regrets));
    }
    return design;
}

double TransferModel::Fit::expectation(const Design& design, std::size_t row) const
{
    return prior.common_weight * design.common[row] + design.prior_means[row];
}

/// The trends are a constant level, the sources' mean, and their departures.
models::Points TransferModel::Fit::points(const Design& design, double level_deviation) const
{
    models::Points points(design.points.width() + 2 +
                          (design.departures.empty() ? 0 : design.departures.front().size()));
    std::vector<float> point;
    const auto add_trend = [&](double trend) { point.push_back(static_cast<float>(trend / unit)); };
    for (std::size_t row = 0; row < design.points.size(); ++row) {
        point.assign(design.points[row].begin(), design.points[row].end());
        add_trend(level_deviation);
        add_trend(prior.common_deviation * design.common[row]);
        for (const double departure : design.departures[row]) {
            add_trend(prior.single_deviation * departure);
        }
        points.add(point);
    }
    return points;
}

// How far a problem departs from its sources differs much between families, so several spreads are tried.
TransferModel::Fit TransferModel::fit(const Design& seen, std::span<const double> regrets,
                                      const WeightPrior& prior) const
{
    const TransferOptions& options = m_setting.options;
    const double noise_variance = m_setting.is_deterministic ? 0
                                                             : std::max(options.least_noise * options.least_noise,
                                                                        m_setting.kernel.noise * variance_of(regrets));
    Fit best;
    for (int step = -options.unit_steps_down; step <= options.unit_steps_up; ++step) {
        Fit fit{prior, options.usual_unit * std::exp(options.unit_step * step), 0, m_setting.kernel};
        fit.kernel.amplitude = 1;
        fit.kernel.additive = 0;
        fit.kernel.noise = static_cast<float>(options.own_roughness + noise_variance / (fit.unit * fit.unit));
        models::Observations observations{fit.points(seen, options.level_deviation)};
        for (std::size_t index = 0; index < regrets.size(); ++index) {
            const double expected = fit.expectation(seen, index);
            observations.values.push_back(static_cast<float>((regrets[index] - expected) / fit.unit));
            observations.samples.push_back(1);
        }
        fit.process.emplace(fit.kernel, std::move(observations));
        fit.log_evidence = std::log(prior.chance) + fit.process->log_likelihood() -
                           static_cast<double>(regrets.size()) * std::log(fit.unit) -
                           std::pow(options.unit_step * step / options.unit_spread, 2) / 2;
        if (!best.process || fit.log_evidence > best.log_evidence) {
            best = std::move(fit);
        }
    }
    return best;
}

/// Evaluations in flight are taken to come out as predicted, which leaves nothing to be gained near them.
void TransferModel::add_pending(std::span<const Pending> pending)
{
    if (pending.empty()) {
        return;
    }
    std::vector<Configuration> configurations;
    for (const Pending& one : pending) {
        configurations.push_back(one.configuration);
        m_tried.add(one.configuration);
    }
    const Design awaited = design(configurations);
    const models::Points points = m_fit.points(awaited, m_setting.options.level_deviation);
    const std::vector<double> means = m_fit.process->means(points);
    models::Observations observations = m_fit.process->observations();
    for (std::size_t index = 0; index < means.size(); ++index) {
        observations.add(points[index], means[index]);
        m_best = std::min(m_best, m_fit.expectation(awaited, index) + m_fit.unit * means[index]);
    }
    m_fit.process.emplace(m_fit.kernel, std::move(observations));
}

std::vector<models::Normal> TransferModel::regrets(std::span<const Configuration> configurations) const
{
    const Design asked = design(configurations);
    std::vector<models::Normal> predictions =
        m_fit.process->predict(m_fit.points(asked, m_setting.options.level_deviation));
    for (std::size_t index = 0; index < predictions.size(); ++index) {
        models::Normal& one = predictions[index];
        one = {m_fit.expectation(asked, index) + m_fit.unit * one.mean,
               m_fit.unit * std::hypot(one.deviation, std::sqrt(m_setting.options.own_roughness))};
    }
    return predictions;
}

double TransferModel::regret_of(double loss) const
{
    return loss < 0 ? loss : m_setting.largest_regret * (1 - std::exp(-loss / m_setting.largest_regret));
}

double TransferModel::regret_at(double cost) const
{
    return regret_of(m_scale.loss_of(cost));
}

double TransferModel::cost_at(double regret) const
{
    if (regret >= m_setting.largest_regret) {
        return std::numeric_limits<double>::infinity();
    }
    return m_scale.cost_of(regret < 0 ? regret
                                      : -m_setting.largest_regret * std::log(1 - regret / m_setting.largest_regret));
}

std::vector<double> TransferModel::acquisition_values(std::span<const Configuration> configurations,
                                                      const models::Points& /*points*/) const
{
    // The kernel of a wide space keeps only the square of the share of each parameter's weight. This stands for the
    // rest.
    const double share = std::min(m_setting.encoding.usual_share(), 1.0F);
    const double each = m_setting.options.untried_deviation * std::sqrt(share * (1 - share * share));
    std::vector<double> values;
    for (models::Normal& regret : regrets(configurations)) {
        const double untried = each > 0 ? m_tried.count_untried(configurations[values.size()]) : 0;
        regret.deviation = m_setting.deviation_factor * std::hypot(regret.deviation, each * std::sqrt(untried));
        values.push_back(regret.log_expected_improvement(m_best - m_setting.options.regret_margin));
    }
    return values;
}

} // namespace lamarck::ga::guided
