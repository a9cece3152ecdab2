#include "knowledge/transfer/predictor.hpp"

#include "knowledge/transfer/similarity.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::knowledge {
using problems::Configuration;
namespace {

/// A normal distribution has four fifths of its draws within this many deviations.
constexpr double k_deviations_in_interval = 1.2816;

/// Probes are chosen among the promising, so they show little of how a problem strays from its relatives elsewhere.
/// This part of a predicted regret is added to its deviation.
constexpr double k_doubt_per_regret = 0.25;

/// Beside the real relatives stands an imagined one that departs from them by this much, so that one or two that
/// agree do not give certainty.
constexpr double k_usual_departure = 0.2;

/// So high that it flattens only losses of a hundredfold and more.
constexpr double k_largest_predicted_regret = 10;
constexpr double k_likeliest_share_of_largest = 0.5;
constexpr double k_least_doubt = 0.01;
/// A relative's best falls short of its optimum by about this much, over the root of the number of its trials.
constexpr double k_shortfall = 0.5;

constexpr int k_training_calls = 10;

} // namespace

Predictor::Predictor(const problems::Problem& problem, const FamilyPrior& family_prior, const RelatedProblem* own)
    : m_problem(problem), m_family_prior(family_prior), m_sampler(problem.space),
      m_surrogate({problem.space, m_settings, m_history, m_sampler, problem.is_deterministic})
{
    if (own != nullptr) {
        learn(*own);
    }
    for (int call = 0; call < k_training_calls && m_surrogate.is_ready(); ++call) {
        m_surrogate.train();
    }
    if (m_history.best()) {
        ga::guided::TransferModel::Setting setting{family_prior, m_surrogate.encoding(), m_surrogate.kernel(),
                                                   problem.is_deterministic};
        m_transfer_model.emplace(setting, trials());
        setting.largest_regret = k_largest_predicted_regret;
        setting.uses_prior_mean = false;
        m_gauge.emplace(setting, trials());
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
    const std::vector<models::Normal> gauged = m_gauge->regrets(configurations);
    for (std::size_t index = 0; index < regrets.size(); ++index) {
        const double mean = std::min(gauged[index].mean, k_likeliest_share_of_largest * k_largest_predicted_regret);
        const double margin =
            k_deviations_in_interval * std::hypot(gauged[index].deviation, k_doubt_per_regret * mean, k_least_doubt);
        predictions[index].value =
            value_between(m_gauge->cost_at(mean), m_gauge->cost_at(mean - margin), m_gauge->cost_at(mean + margin));
        // A guess has to be clearly better to displace what has been measured.
        predictions[index].acquisition_value =
            -regrets[index].mean - k_deviations_in_interval * regrets[index].deviation;
    }
}

void Predictor::add_shares(std::vector<Prediction>& predictions, std::span<const Configuration> configurations) const
{
    const std::vector<double>& weights = m_family_prior.shares();
    const FamilyPrior::Losses losses = m_family_prior.losses(configurations);
    const FamilyPrior::Losses of_favourites = m_family_prior.losses(m_family_prior.favourites());
    const auto count = static_cast<double>(weights.size());
    // A relative's best may be out of this problem's reach, and then is not the best to compare with.
    std::vector<double> reachable;
    double shortfall = 0;
    for (std::size_t relative = 0; relative < weights.size(); ++relative) {
        const std::vector<double>& own = of_favourites[relative];
        reachable.push_back(own.empty() ? 0 : *std::min_element(own.begin(), own.end()));
        const auto trials = static_cast<double>(m_family_prior.sources()[relative].trials);
        shortfall += weights[relative] * k_shortfall / std::sqrt(trials);
    }
    for (std::size_t index = 0; index < predictions.size(); ++index) {
        double mean = 0;
        double square = 0;
        for (std::size_t relative = 0; relative < weights.size(); ++relative) {
            const double share =
                (1 - shortfall) * std::exp(-std::max(losses[relative][index] - reachable[relative], 0.0));
            mean += weights[relative] * share;
            square += weights[relative] * share * share;
        }
        const double variance = (square - mean * mean) * (1 + 1 / count) +
                                k_usual_departure * k_usual_departure / count + shortfall * shortfall;
        const double margin = k_deviations_in_interval * std::sqrt(variance);
        predictions[index].share = {mean, std::max(mean - margin, 0.0), std::min(mean + margin, 1.0)};
        predictions[index].acquisition_value = mean;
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
    const FamilyPrior::Losses theirs = m_family_prior.losses(tried);
    std::vector<Similarity> similarities;
    similarities.reserve(theirs.size());
    for (std::size_t relative = 0; relative < theirs.size(); ++relative) {
        similarities.push_back({m_family_prior.sources()[relative], m_family_prior.shares()[relative]});
    }
    if (trust()) {
        const models::LossScale scale(costs);
        std::transform(costs.begin(), costs.end(), costs.begin(), [&](double cost) { return scale.loss_of(cost); });
        for (std::size_t relative = 0; relative < theirs.size(); ++relative) {
            std::vector<double> losses = theirs[relative];
            const double lowest = *std::min_element(losses.begin(), losses.end());
            std::transform(losses.begin(), losses.end(), losses.begin(), [&](double loss) { return loss - lowest; });
            similarities[relative].similarity = similarity_of(costs, losses);
        }
    }
    std::stable_sort(similarities.begin(), similarities.end(), [](const Similarity& a, const Similarity& b) {
        return a.similarity.value_or(a.share) > b.similarity.value_or(b.share);
    });
    return similarities;
}

} // namespace lamarck::knowledge
