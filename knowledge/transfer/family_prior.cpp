#include "knowledge/transfer/family_prior.hpp"

#include "problems/space/partial_configuration.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>

namespace lamarck::knowledge {
using problems::Configuration;
namespace {

constexpr double k_share_per_difference = 0.5;
constexpr double k_trials_for_half_share = 10;
constexpr std::size_t k_champions = 200;
constexpr std::size_t k_most_champions_each = 50;
constexpr std::size_t k_runners_up = 3000;
constexpr std::size_t k_all_rounders = 100;
constexpr std::size_t k_most_answers_kept = 20000;
constexpr int k_tries_to_settle = 4;

/// The aspects in which they differ. An earlier revision of the problem itself is nearer than any other member.
int aspects_apart(const problems::Problem& problem, const std::string& platform, const RelatedProblem& member)
{
    int differences = (member.selection.revision.name != problem.name ? 1 : 0) +
                      (member.selection.revision.provenance.platform != platform ? 1 : 0);
    for (const auto& [aspect, value] : problem.aspects) {
        const auto theirs = member.aspects.find(aspect);
        differences += aspect != "platform" && (theirs == member.aspects.end() || theirs->second != value) ? 1 : 0;
    }
    return differences;
}

/// What the relative says nothing of is as in the baseline, or else drawn.
std::optional<Configuration> completed(const TranslatedTrial& lesson, const problems::Problem& problem,
                                       problems::PartialConfiguration& partial, support::Random& random)
{
    for (int attempt = 0; attempt < k_tries_to_settle; ++attempt) {
        Configuration candidate = lesson.configuration;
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
                                             std::span<const RelatedProblem> members)
{
    std::multimap<int, const RelatedProblem*> nearest;
    for (const RelatedProblem& member : members) {
        nearest.emplace(aspects_apart(problem, platform, member), &member);
    }
    auto family_prior = std::make_unique<FamilyPrior>(problem.space);
    for (const auto& [differences, member] : nearest) {
        if (family_prior->m_sources.size() < k_most_sources) {
            family_prior->add(*member, problem.space, std::pow(k_share_per_difference, differences));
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
    family_prior->choose_favourites(problem);
    return family_prior;
}

void FamilyPrior::add(const RelatedProblem& member, const problems::Space& space, double share)
{
    const auto working = static_cast<std::size_t>(
        std::count_if(member.readings.begin(), member.readings.end(), [](const auto& one) { return one.cost; }));
    if (working < k_fewest_trials) {
        return;
    }
    Translation translation = translate(member, space);
    const std::size_t shared = std::count(translation.is_shared.begin(), translation.is_shared.end(), true);
    if (shared > 0) {
        m_sources.push_back({member.label, member.readings.size(), shared});
        m_surfaces.emplace_back(std::move(translation), m_encoding, member.selection.problem.is_deterministic);
        const auto trials = static_cast<double>(working);
        m_shares.push_back(share * static_cast<double>(shared) * trials / (trials + k_trials_for_half_share));
    }
}

/// The best of each relative, and those of their runners-up that do best over all.
void FamilyPrior::choose_favourites(const problems::Problem& problem)
{
    const std::size_t champions = std::min(k_champions / m_surfaces.size(), k_most_champions_each);
    problems::PartialConfiguration partial(problem.space);
    support::Random random(0);
    std::unordered_set<support::Digest, support::DigestHash> seen;
    std::vector<Configuration> runners_up;
    for (const SourceSurrogate& surrogate : m_surfaces) {
        const std::vector<TranslatedTrial>& lessons = surrogate.translation().lessons;
        const std::size_t enough = m_favourites.size() + champions;
        const std::size_t end = std::min(lessons.size(), k_runners_up / m_surfaces.size());
        // Only its best quarter, unless this problem's constraints rule all of that out.
        const std::size_t before = seen.size();
        const auto is_wanted = [&](std::size_t rank) { return 4 * rank < lessons.size() || seen.size() == before; };
        for (std::size_t rank = 0; rank < end && lessons[rank].has_worked && is_wanted(rank); ++rank) {
            auto candidate = completed(lessons[rank], problem, partial, random);
            if (candidate && seen.insert(candidate->digest()).second) {
                (m_favourites.size() < enough ? m_favourites : runners_up).push_back(std::move(*candidate));
            }
        }
    }
    const Losses all = losses(runners_up);
    std::vector<std::pair<double, std::size_t>> ranking;
    for (std::size_t index = 0; index < runners_up.size(); ++index) {
        ranking.emplace_back(0, index);
        for (std::size_t relative = 0; relative < all.size(); ++relative) {
            ranking.back().first -= m_shares[relative] * std::exp(-all[relative][index]);
        }
    }
    std::sort(ranking.begin(), ranking.end());
    for (std::size_t rank = 0; rank < std::min(ranking.size(), k_all_rounders); ++rank) {
        m_favourites.push_back(std::move(runners_up[ranking[rank].second]));
    }
}

FamilyPrior::Losses FamilyPrior::losses(std::span<const Configuration> configurations) const
{
    if (m_answers.size() > k_most_answers_kept) {
        m_answers.clear();
    }
    std::vector<const std::vector<float>*> answers;
    std::vector<std::vector<float>*> blanks;
    std::vector<Configuration> unknown;
    for (const Configuration& configuration : configurations) {
        const auto [answer, is_new] = m_answers.try_emplace(configuration.digest());
        answers.push_back(&answer->second);
        if (is_new) {
            blanks.push_back(&answer->second);
            unknown.push_back(configuration);
        }
    }
    Losses losses(m_surfaces.size());
    for (std::size_t relative = 0; relative < m_surfaces.size(); ++relative) {
        const std::vector<double> fresh = m_surfaces[relative].losses(unknown);
        for (std::size_t index = 0; index < fresh.size(); ++index) {
            blanks[index]->push_back(static_cast<float>(fresh[index]));
        }
        for (const std::vector<float>* answer : answers) {
            losses[relative].push_back((*answer)[relative]);
        }
    }
    return losses;
}

} // namespace lamarck::knowledge
