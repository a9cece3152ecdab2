#include "knowledge/transfer/family_prior.hpp"

#include "problems/space/partial_configuration.hpp"
#include "support/numbers.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>
#include <utility>

namespace lamarck::knowledge {
using problems::Configuration;
namespace {

/// Two labels are 0 or 1 apart, and two positive numbers as many as there are doublings between them.
double value_distance(const std::string& ours, const std::string& theirs)
{
    constexpr double k_farthest = 30; // No share may round to zero.
    const double ratio = support::parse_real(ours).value_or(0) / support::parse_real(theirs).value_or(0);
    return ours == theirs                      ? 0
           : ratio > 0 && std::isfinite(ratio) ? std::min(std::abs(std::log2(ratio)), k_farthest)
                                               : 1;
}

/// Name and platform count too, so an earlier revision of the problem itself is nearest.
double aspect_distance(const problems::Problem& problem, const std::string& platform, const RelatedProblem& source)
{
    double distance = (source.selection.revision.name != problem.name ? 1 : 0) +
                      (source.selection.revision.provenance.platform != platform ? 1 : 0);
    for (const auto& [aspect, value] : problem.aspects) {
        if (const auto theirs = source.aspects.find(aspect); aspect != "platform") {
            distance += theirs == source.aspects.end() ? 1 : value_distance(value, theirs->second);
        }
    }
    return distance;
}

/// Parameters that the trial lacks get the baseline's values, or else random ones.
std::optional<Configuration> completed(const TranslatedTrial& trial, const problems::Problem& problem,
                                       problems::PartialConfiguration& partial, support::Random& random, int tries)
{
    for (int attempt = 0; attempt < tries; ++attempt) {
        Configuration candidate = trial.configuration;
        for (std::size_t slot = 0; slot < candidate.genes.size() && problem.baseline && attempt == 0; ++slot) {
            problems::Gene& gene = candidate.genes[slot];
            gene = gene == problems::Gene::inactive ? problem.baseline->genes[slot] : gene;
        }
        if (partial.settle(candidate, random)) {
            return candidate;
        }
    }
    return std::nullopt;
}

} // namespace

std::unique_ptr<FamilyPrior> FamilyPrior::of(const problems::Problem& problem, const std::string& platform,
                                             std::span<const RelatedProblem> related, const FamilyPriorOptions& options)
{
    std::multimap<double, const RelatedProblem*> nearest;
    for (const RelatedProblem& source : related) {
        nearest.emplace(aspect_distance(problem, platform, source), &source);
    }
    auto family_prior = std::make_unique<FamilyPrior>(problem.space, options);
    for (const auto& [distance, source] : nearest) {
        if (family_prior->m_sources.size() < options.most_sources) {
            const auto converted = with_objective(*source, problem.goal.objective);
            family_prior->add(converted ? *converted : *source, problem.space,
                              std::pow(options.share_per_difference, distance));
        }
    }
    std::vector<double>& shares = family_prior->m_shares;
    if (shares.empty()) {
        return nullptr;
    }
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (double& share : shares) {
        share /= total;
    }
    family_prior->choose_top_configurations(problem);
    return family_prior;
}

void FamilyPrior::add(const RelatedProblem& source, const problems::Space& space, double share)
{
    const auto working = static_cast<std::size_t>(
        std::count_if(source.readings.begin(), source.readings.end(), [](const auto& one) { return one.cost; }));
    if (working < m_options.fewest_trials) {
        return;
    }
    Translation translation = translate(source, space);
    const std::size_t shared = std::count(translation.is_shared.begin(), translation.is_shared.end(), true);
    if (shared > 0) {
        m_sources.push_back({source.label, source.readings.size(), shared});
        m_surrogates.emplace_back(std::move(translation), m_encoding, source.selection.problem.is_deterministic,
                                  m_options.surrogate);
        const auto trials = static_cast<double>(working);
        m_shares.push_back(share * static_cast<double>(shared) * trials / (trials + m_options.trials_for_half_share));
    }
}

/// The best configurations of each source, and those of the runners-up that do best in all sources together.
void FamilyPrior::choose_top_configurations(const problems::Problem& problem)
{
    const std::size_t best_each = std::min(m_options.best_of_sources / m_surrogates.size(), m_options.most_best_each);
    problems::PartialConfiguration partial(problem.space);
    support::Random random(0);
    std::unordered_set<support::Digest, support::DigestHash> seen;
    std::vector<Configuration> runners_up;
    for (const SourceSurrogate& surrogate : m_surrogates) {
        const std::vector<TranslatedTrial>& trials = surrogate.translation().trials;
        const std::size_t enough = m_top_configurations.size() + best_each;
        const std::size_t end = std::min(trials.size(), m_options.runners_up / m_surrogates.size());
        // Only its best quarter, unless this problem's constraints rule all of that out.
        const std::size_t before = seen.size();
        const auto is_wanted = [&](std::size_t rank) { return 4 * rank < trials.size() || seen.size() == before; };
        for (std::size_t rank = 0; rank < end && trials[rank].has_worked && is_wanted(rank); ++rank) {
            auto candidate = completed(trials[rank], problem, partial, random, m_options.completion_tries);
            if (candidate && seen.insert(candidate->digest()).second) {
                (m_top_configurations.size() < enough ? m_top_configurations : runners_up)
                    .push_back(std::move(*candidate));
            }
        }
    }
    const Losses all = losses(runners_up);
    std::vector<std::pair<double, std::size_t>> ranking;
    for (std::size_t index = 0; index < runners_up.size(); ++index) {
        ranking.emplace_back(0, index);
        for (std::size_t source = 0; source < all.size(); ++source) {
            ranking.back().first -= m_shares[source] * std::exp(-all[source][index]);
        }
    }
    std::sort(ranking.begin(), ranking.end());
    for (std::size_t rank = 0; rank < std::min(ranking.size(), m_options.best_overall); ++rank) {
        m_top_configurations.push_back(std::move(runners_up[ranking[rank].second]));
    }
}

FamilyPrior::Losses FamilyPrior::losses(std::span<const Configuration> configurations) const
{
    if (m_cached_losses.size() > m_options.most_cached_losses) {
        m_cached_losses.clear();
    }
    std::vector<const std::vector<float>*> entries;
    std::vector<std::vector<float>*> new_entries;
    std::vector<Configuration> unknown;
    for (const Configuration& configuration : configurations) {
        const auto [entry, is_new] = m_cached_losses.try_emplace(configuration.digest());
        entries.push_back(&entry->second);
        if (is_new) {
            new_entries.push_back(&entry->second);
            unknown.push_back(configuration);
        }
    }
    Losses losses(m_surrogates.size());
    support::parallel_for(m_surrogates.size(),
                          [&](std::size_t source) { losses[source] = m_surrogates[source].losses(unknown); });
    for (std::size_t source = 0; source < m_surrogates.size(); ++source) {
        const std::vector<double> fresh = std::exchange(losses[source], {});
        for (std::size_t index = 0; index < fresh.size(); ++index) {
            new_entries[index]->push_back(static_cast<float>(fresh[index]));
        }
        for (const std::vector<float>* entry : entries) {
            losses[source].push_back((*entry)[source]);
        }
    }
    return losses;
}

} // namespace lamarck::knowledge
