#include "knowledge/transfer/family_model.hpp"

#include "models/summary.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lamarck::knowledge {
using problems::Configuration;
namespace {

std::size_t position_of_lowest(const std::vector<double>& values)
{
    return std::min_element(values.begin(), values.end()) - values.begin();
}

/// Keeps a dissimilarity positive.
constexpr double k_least_profile_dissimilarity = 1e-6;

double mean_variance(const std::vector<ValueProfile>& profiles)
{
    std::vector<double> variances;
    for (const ValueProfile& profile : profiles) {
        for (const models::Normal& regret : profile) {
            variances.push_back(regret.deviation * regret.deviation);
        }
    }
    return models::mean(variances);
}

} // namespace

std::unique_ptr<FamilyModel> FamilyModel::of(const problems::Problem& problem, const std::string& platform,
                                             std::span<const RelatedProblem> related, const FamilyModelOptions& options)
{
    std::unique_ptr<FamilyModel> model(new FamilyModel(problem, Position::of(problem, platform), related, options));
    if (model->m_sources.size() == 0 ||
        model->m_candidates.emplace(problem, model->m_sources, options.candidates).best_of_sources().empty()) {
        return nullptr;
    }
    model->fit();
    return model;
}

FamilyModel::FamilyModel(const problems::Problem& problem, Position position, std::span<const RelatedProblem> related,
                         const FamilyModelOptions& options)
    : m_problem(problem), m_position(std::move(position)), m_options(options),
      m_sources(problem, m_position, related, options.sources)
{
}

void FamilyModel::fit()
{
    vary_best_of_sources();
    const std::vector<models::ObservedPair> pairs = compare_sources();
    m_variogram.emplace(pairs, m_sources.metric().dimensions(), m_options.usual_dissimilarity, m_options.variogram);
    m_shares = shares_by(dissimilarities_by(*m_variogram));
    climb();
    for (auto& profiles : value_profiles(m_sources, *m_candidates, m_problem.space.parameters().size())) {
        m_parameters.push_back(fit_parameter(m_parameters.size(), std::move(profiles), pairs));
        m_disagreements.push_back(disagreement_of(m_parameters.back().profiles));
    }
    choose_top_configurations(climb());
}

void FamilyModel::vary_best_of_sources()
{
    const Losses before = losses(m_candidates->all());
    for (std::size_t source = 0; source < std::min(before.size(), m_options.varied_sources); ++source) {
        m_candidates->add_variations(position_of_lowest(before[source]));
    }
    for (const std::vector<double>& losses : losses(m_candidates->all())) {
        m_lowest_losses.push_back(losses[position_of_lowest(losses)]);
    }
}

/// Two sources are compared at trials of both, mostly good ones, since their surrogates know little elsewhere. The
/// pairs are in the order (1, 0), (2, 0), (2, 1), and so on.
std::vector<models::ObservedPair> FamilyModel::compare_sources() const
{
    const std::size_t each = m_options.compared_trials;
    std::vector<Configuration> sample;
    for (std::size_t source = 0; source < m_sources.size(); ++source) {
        const std::vector<TranslatedTrial>& trials = m_sources.surrogate(source).translation().trials;
        for (std::size_t index = 0; index < each; ++index) {
            const double quantile = std::pow(static_cast<double>(index) / static_cast<double>(each), 2);
            sample.push_back(
                trials[static_cast<std::size_t>(quantile * static_cast<double>(trials.size()))].configuration);
        }
    }
    const Losses all = losses(sample);
    std::vector<models::ObservedPair> pairs;
    for (std::size_t a = 0; a < all.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            double sum = 0;
            double squares = 0;
            for (const std::size_t first : {a * each, b * each}) {
                for (std::size_t index = first; index < first + each; ++index) {
                    const double gap =
                        regret_of(all[a][index] - m_lowest_losses[a]) - regret_of(all[b][index] - m_lowest_losses[b]);
                    sum += gap;
                    squares += gap * gap;
                }
            }
            const auto count = static_cast<double>(2 * each);
            pairs.push_back({m_sources.metric().distances(m_sources.all()[a].position, m_sources.all()[b].position),
                             squares / count - std::pow(sum / count, 2) + m_options.least_dissimilarity});
        }
    }
    return pairs;
}

/// Where the profiles are uncertain, or differ even between near sources, the parameter's variogram mostly follows how
/// the sources differ as a whole.
FamilyModel::Parameter FamilyModel::fit_parameter(problems::Slot slot, std::vector<ValueProfile> profiles,
                                                  const std::vector<models::ObservedPair>& pairs) const
{
    std::vector<models::ObservedPair> own;
    std::vector<double> whole;
    auto pair = pairs.begin();
    for (std::size_t a = 0; a < profiles.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b, ++pair) {
            if (!profiles[a].empty() && !profiles[b].empty()) {
                own.push_back(
                    {pair->distances, profile_dissimilarity(profiles[a], profiles[b]) + k_least_profile_dissimilarity});
                whole.push_back(pair->dissimilarity);
            }
        }
    }
    const auto variogram_of = [&](const std::vector<models::ObservedPair>& observed) {
        return models::Variogram(observed, m_sources.metric().dimensions(), m_variogram->usual_slope(),
                                 m_options.variogram);
    };
    double uncertainty = 1;
    if (!own.empty()) {
        const models::Variogram alone = variogram_of(own);
        double nearest = std::numeric_limits<double>::infinity();
        for (const Source& source : m_sources.all()) {
            nearest = std::min(nearest, alone.dissimilarity(m_sources.metric().distances(m_position, source.position)));
        }
        uncertainty =
            std::clamp(m_options.uncertainty_factor * (mean_variance(profiles) + nearest) / models::mean(whole),
                       m_options.least_uncertainty, 1.0);
    }
    for (std::size_t index = 0; index < own.size(); ++index) {
        own[index].dissimilarity = m_options.profile_weight * own[index].dissimilarity + uncertainty * whole[index];
    }
    const models::Variogram variogram = own.empty() ? *m_variogram : variogram_of(own);
    Parameter parameter{std::move(profiles), uncertainty, dissimilarities_by(variogram)};
    std::size_t levels = 0;
    for (std::size_t source = 0; source < m_sources.size(); ++source) {
        levels = std::max(levels, parameter.profiles[source].size());
        if (parameter.profiles[source].empty()) {
            parameter.dissimilarities[source] = std::numeric_limits<double>::infinity();
        }
    }
    parameter.shares = shares_by(parameter.dissimilarities);
    parameter.corrections.resize(levels);
    for (std::size_t source = 0; source < m_sources.size(); ++source) {
        for (std::size_t level = 0; level < parameter.profiles[source].size(); ++level) {
            parameter.corrections[level] +=
                (parameter.shares[source] - m_shares[source]) * parameter.profiles[source][level].mean;
        }
        const Source& one = m_sources.all()[source];
        if (one.winner && !one.is_deterministic && one.winner->genes[slot] != problems::Gene::inactive) {
            parameter.corrections[m_candidates->level_of(slot, one.winner->genes[slot])] -=
                m_options.winners_bonus * parameter.shares[source];
        }
    }
    return parameter;
}

std::vector<double> FamilyModel::dissimilarities_by(const models::Variogram& variogram) const
{
    std::vector<double> dissimilarities;
    for (const Source& source : m_sources.all()) {
        dissimilarities.push_back(variogram.dissimilarity(m_sources.metric().distances(m_position, source.position)) +
                                  m_options.least_distance *
                                      std::min(variogram.usual_slope(), m_variogram->usual_slope()));
    }
    return dissimilarities;
}

std::vector<double> FamilyModel::shares_by(std::span<const double> dissimilarities) const
{
    std::vector<double> shares;
    shares.reserve(dissimilarities.size());
    for (std::size_t source = 0; source < dissimilarities.size(); ++source) {
        shares.push_back(m_sources.all()[source].weight * std::pow(dissimilarities[source], -m_options.share_exponent));
    }
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (double& share : shares) {
        share /= total > 0 ? total : 1;
    }
    return shares;
}

/// Varies the candidate that is expected to be best until no variation is better, and returns its position.
std::size_t FamilyModel::climb()
{
    std::size_t best = position_of_lowest(expected_regrets(m_candidates->all()));
    for (int round = 0; round < m_options.climbing_rounds; ++round) {
        const std::size_t known = m_candidates->all().size();
        m_candidates->add_variations(best);
        if (m_candidates->all().size() == known) {
            break;
        }
        best = position_of_lowest(expected_regrets(m_candidates->all()));
    }
    return best;
}

void FamilyModel::choose_top_configurations(std::size_t best)
{
    const std::vector<double> regrets = expected_regrets(m_candidates->all());
    std::vector<std::size_t> order(regrets.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return regrets[a] < regrets[b]; });
    std::vector<std::size_t> chosen{best};
    std::unordered_set<std::size_t> seen{best};
    for (const std::size_t index : m_candidates->best_of_sources()) {
        if (seen.insert(index).second) {
            chosen.push_back(index);
        }
    }
    const std::size_t enough = chosen.size() + m_options.best_overall;
    for (auto next = order.begin(); next != order.end() && chosen.size() < enough; ++next) {
        if (seen.insert(*next).second) {
            chosen.push_back(*next);
        }
    }
    for (const std::size_t index : chosen) {
        m_top_configurations.push_back(m_candidates->all()[index]);
    }
}

std::vector<double> FamilyModel::expected_regrets(std::span<const Configuration> configurations) const
{
    std::vector<double> regrets = corrections(configurations);
    const Losses all = losses(configurations);
    for (std::size_t source = 0; source < all.size(); ++source) {
        for (std::size_t index = 0; index < regrets.size(); ++index) {
            regrets[index] += m_shares[source] * regret_of(all[source][index] - m_lowest_losses[source]);
        }
    }
    return regrets;
}

FamilyModel::Losses FamilyModel::losses(std::span<const Configuration> configurations) const
{
    return m_sources.losses(configurations);
}

std::vector<double> FamilyModel::corrections(std::span<const Configuration> configurations) const
{
    std::vector<double> corrections;
    corrections.reserve(configurations.size());
    for (const Configuration& configuration : configurations) {
        double sum = m_options.regret_per_departure * m_sources.encoding().departure(configuration);
        for (problems::Slot slot = 0; slot < m_parameters.size(); ++slot) {
            const problems::Gene gene = configuration.genes[slot];
            if (gene != problems::Gene::inactive && !m_parameters[slot].corrections.empty()) {
                sum += m_parameters[slot].corrections[m_candidates->level_of(slot, gene)];
            }
        }
        corrections.push_back(sum);
    }
    return corrections;
}

} // namespace lamarck::knowledge
