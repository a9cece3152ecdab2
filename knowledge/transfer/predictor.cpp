#include "knowledge/transfer/predictor.hpp"

#include "knowledge/transfer/similarity.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::knowledge {
using problems::Configuration;
namespace {

/// A normal distribution has four fifths of its draws within this many deviations.
constexpr double k_deviations_in_interval = 1.2816;

} // namespace

Predictor::Predictor(const problems::Problem& problem, const FamilyModel& family_model, const RelatedProblem* own,
                     const PredictorOptions& options)
    : m_problem(problem), m_family_model(family_model), m_options(options), m_sampler(problem.space),
      m_surrogate({problem.space, m_settings, m_history, m_sampler, problem.is_deterministic, problem.baseline})
{
    if (own != nullptr) {
        learn(*own);
    }
    for (int call = 0; call < m_options.training_calls && m_surrogate.is_ready(); ++call) {
        m_surrogate.train();
    }
    if (m_history.best()) {
        ga::guided::TransferModel::Setting setting{family_model, m_surrogate.encoding(), m_surrogate.kernel(),
                                                   problem.is_deterministic};
        // A search loses little by following useless sources for a while, but what is reported needs more proof.
        setting.options.trials_of_patience /= 2;
        m_transfer_model.emplace(setting, trials());
        setting.largest_regret = m_options.largest_regret;
        setting.uses_prior_mean = false;
        m_value_model.emplace(setting, trials());
    }
}

void Predictor::learn(const RelatedProblem& own)
{
    for (const results::Reading& reading : own.readings) {
        const auto configuration =
            m_problem.space.match(own.selection.problem.space.searched(reading.configuration)).configuration;
        const auto known = configuration ? m_history.find(*configuration) : std::nullopt;
        if (!configuration || (known && !reading.cost)) {
            continue;
        }
        const ga::Result result{reading.cost ? std::vector{*reading.cost} : std::vector<double>(), {}, *configuration};
        const bool is_repeat = known && m_history[*known].state == ga::History::State::ok;
        const ga::TrialId trial = is_repeat ? *known : m_history.add(*configuration, false);
        m_history.record(trial, *configuration, result);
        m_surrogate.learn(trial, 0, *configuration, result);
    }
}

std::optional<double> Predictor::trust() const
{
    return m_transfer_model && trials().size() >= k_fewest_to_compare ? std::optional(m_transfer_model->trust())
                                                                      : std::nullopt;
}

std::vector<Prediction> Predictor::predict(std::span<const Configuration> configurations) const
{
    std::vector<Prediction> predictions;
    for (const Configuration& configuration : configurations) {
        predictions.push_back({configuration});
    }
    m_transfer_model ? add_values(predictions, configurations) : add_shares(predictions, configurations);
    for (Prediction& prediction : predictions) {
        const auto trial = m_history.find(prediction.configuration);
        prediction.is_measured = trial.has_value();
        if (trial && m_history[*trial].state == ga::History::State::failed) {
            prediction = {prediction.configuration, {}, {}, true, true, -std::numeric_limits<double>::infinity()};
        } else if (trial) {
            const double cost = m_history[*trial].median;
            prediction.value = value_between(cost, cost, cost);
            prediction.acquisition_value = -m_transfer_model->regret_at(cost);
        }
    }
    return predictions;
}

void Predictor::add_values(std::vector<Prediction>& predictions, std::span<const Configuration> configurations) const
{
    const std::vector<models::Normal> regrets = m_transfer_model->regrets(configurations);
    const std::vector<models::Normal> unflattened = m_value_model->regrets(configurations);
    for (std::size_t index = 0; index < regrets.size(); ++index) {
        const double mean =
            std::min(unflattened[index].mean, m_options.largest_estimate_share * m_options.largest_regret);
        const double margin =
            k_deviations_in_interval *
            std::hypot(unflattened[index].deviation, m_options.deviation_per_regret * mean, m_options.least_deviation);
        predictions[index].value = value_between(m_value_model->cost_at(mean), m_value_model->cost_at(mean - margin),
                                                 m_value_model->cost_at(mean + margin));
        // A prediction has to be clearly better to displace what has been measured.
        predictions[index].acquisition_value =
            -regrets[index].mean - k_deviations_in_interval * regrets[index].deviation;
    }
}

void Predictor::add_shares(std::vector<Prediction>& predictions, std::span<const Configuration> configurations) const
{
    const std::vector<double>& weights = m_family_model.shares();
    const FamilyModel::Losses losses = m_family_model.losses(configurations);
    const FamilyModel::Losses top_losses = m_family_model.losses(m_family_model.top_configurations());
    const std::vector<double> regrets = m_family_model.expected_regrets(configurations);
    const auto count = static_cast<double>(weights.size());
    // A source's best may be invalid in this problem, and then is not the best to compare with.
    std::vector<double> reachable;
    double shortfall = 0;
    for (std::size_t source = 0; source < weights.size(); ++source) {
        const std::vector<double>& own = top_losses[source];
        reachable.push_back(own.empty() ? 0 : *std::min_element(own.begin(), own.end()));
        const auto trials = static_cast<double>(m_family_model.sources().all()[source].trials);
        shortfall += weights[source] * m_options.shortfall / std::sqrt(trials);
    }
    for (std::size_t index = 0; index < predictions.size(); ++index) {
        double mean = 0;
        double square = 0;
        for (std::size_t source = 0; source < weights.size(); ++source) {
            const double share = (1 - shortfall) * std::exp(-std::max(losses[source][index] - reachable[source], 0.0));
            mean += weights[source] * share;
            square += weights[source] * share * share;
        }
        const double variance = (square - mean * mean) * (1 + 1 / count) +
                                m_options.prior_deviation * m_options.prior_deviation / count + shortfall * shortfall;
        const double margin = k_deviations_in_interval * std::sqrt(variance);
        predictions[index].share = {mean, std::max(mean - margin, 0.0), std::min(mean + margin, 1.0)};
        predictions[index].acquisition_value = -regrets[index];
    }
}

models::Interval Predictor::value_between(double cost, double lowest, double highest) const
{
    const problems::Goal& goal = m_problem.goal;
    const double good = goal.cost_of(lowest);
    const double bad = goal.cost_of(highest);
    return {goal.cost_of(cost), std::min(good, bad), std::max(good, bad)};
}

std::vector<Similarity> Predictor::similarities() const
{
    std::vector<Configuration> tried;
    std::vector<double> costs;
    for (const ga::guided::Trial& trial : trials()) {
        tried.push_back(trial.asked);
        costs.push_back(trial.cost);
    }
    const FamilyModel::Losses theirs = m_family_model.losses(tried);
    std::vector<Similarity> similarities;
    similarities.reserve(theirs.size());
    for (std::size_t source = 0; source < theirs.size(); ++source) {
        similarities.push_back({m_family_model.sources().all()[source], m_family_model.shares()[source]});
    }
    if (trust()) {
        const models::LossScale scale(costs);
        std::transform(costs.begin(), costs.end(), costs.begin(), [&](double cost) { return scale.loss_of(cost); });
        for (std::size_t source = 0; source < theirs.size(); ++source) {
            std::vector<double> losses = theirs[source];
            const double lowest = *std::min_element(losses.begin(), losses.end());
            std::transform(losses.begin(), losses.end(), losses.begin(), [&](double loss) { return loss - lowest; });
            similarities[source].similarity = similarity_of(costs, losses);
        }
    }
    std::stable_sort(similarities.begin(), similarities.end(), [](const Similarity& a, const Similarity& b) {
        return a.similarity.value_or(a.share) > b.similarity.value_or(b.share);
    });
    return similarities;
}

} // namespace lamarck::knowledge
