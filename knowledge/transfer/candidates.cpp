#include "knowledge/transfer/candidates.hpp"

#include "ga/strategy/operators.hpp"

#include <algorithm>
#include <set>

namespace lamarck::knowledge {
using problems::Configuration;
using problems::Gene;

Candidates::Candidates(const problems::Problem& problem, const Sources& sources, const CandidateOptions& options)
    : m_problem(problem), m_options(options), m_partial(problem.space)
{
    if (problem.baseline) {
        add(*problem.baseline);
    }
    for (std::size_t source = 0; source < sources.size(); ++source) {
        add_trials(sources.surrogate(source).translation(), options.most_trials / sources.size(),
                   std::min(options.best_of_sources / sources.size(), options.most_best_each));
    }
    for (const problems::Parameter& parameter : problem.space.parameters()) {
        choose_levels(parameter.domain);
    }
}

void Candidates::add_trials(const Translation& translation, std::size_t most, std::size_t best)
{
    const std::vector<TranslatedTrial>& trials = translation.trials;
    std::size_t taken = 0;
    for (std::size_t rank = 0; rank < std::min(trials.size(), most) && trials[rank].has_worked; ++rank) {
        if (auto candidate = completed(trials[rank])) {
            const std::size_t position = add(std::move(*candidate));
            // Only its best quarter, unless this problem's constraints rule all of that out.
            if (taken < best && (4 * rank < trials.size() || taken == 0) &&
                std::find(m_best_of_sources.begin(), m_best_of_sources.end(), position) == m_best_of_sources.end()) {
                m_best_of_sources.push_back(position);
                ++taken;
            }
        }
    }
}

/// Parameters that the trial lacks get the baseline's values, or else random ones.
std::optional<Configuration> Candidates::completed(const TranslatedTrial& trial)
{
    for (int attempt = 0; attempt < m_options.completion_tries; ++attempt) {
        Configuration candidate = trial.configuration;
        for (std::size_t slot = 0; slot < candidate.genes.size() && m_problem.baseline && attempt == 0; ++slot) {
            Gene& gene = candidate.genes[slot];
            gene = gene == Gene::inactive ? m_problem.baseline->genes[slot] : gene;
        }
        if (m_partial.settle(candidate, m_random)) {
            return candidate;
        }
    }
    return std::nullopt;
}

/// A large domain is represented by quantiles of the values that were tried.
void Candidates::choose_levels(const problems::Domain& domain)
{
    const problems::Slot slot = m_levels.size();
    std::set<std::uint64_t> ranks;
    if (domain.size() <= m_options.most_levels) {
        for (std::uint64_t rank = 0; rank < domain.size(); ++rank) {
            ranks.insert(rank);
        }
    } else {
        std::set<std::uint64_t> distinct;
        for (const Configuration& candidate : m_all) {
            if (candidate.genes[slot] != Gene::inactive) {
                distinct.insert(domain.rank(candidate.genes[slot]));
            }
        }
        const std::vector<std::uint64_t> tried(distinct.begin(), distinct.end());
        for (std::uint64_t level = 0; level < m_options.sampled_levels; ++level) {
            ranks.insert(tried.empty() ? 0 : tried[level * (tried.size() - 1) / (m_options.sampled_levels - 1)]);
        }
    }
    std::vector<Gene>& levels = m_levels.emplace_back();
    for (const std::uint64_t rank : ranks) {
        levels.push_back(domain.at(rank));
    }
}

std::size_t Candidates::level_of(problems::Slot slot, Gene gene) const
{
    const problems::Domain& domain = m_problem.space.parameters()[slot].domain;
    const std::vector<Gene>& levels = m_levels[slot];
    const std::uint64_t rank = domain.rank(gene);
    if (levels.size() == domain.size()) {
        return rank;
    }
    const auto gap = [&](Gene level) {
        return std::max(rank, domain.rank(level)) - std::min(rank, domain.rank(level));
    };
    return std::min_element(levels.begin(), levels.end(), [&](Gene a, Gene b) { return gap(a) < gap(b); }) -
           levels.begin();
}

void Candidates::add_variations(std::size_t candidate)
{
    if (m_variations >= m_options.most_variations || !m_varied.insert(candidate).second) {
        return;
    }
    const Configuration original = m_all[candidate];
    for (problems::Slot slot = 0; slot < original.genes.size(); ++slot) {
        for (const Gene level : original.genes[slot] == Gene::inactive ? std::vector<Gene>() : m_levels[slot]) {
            for (int attempt = 0; attempt <= m_options.repair_tries; ++attempt) {
                Configuration variation = original;
                if (attempt > 0) {
                    ga::mutate(m_problem.space, variation, m_random);
                }
                variation.genes[slot] = level;
                if (m_partial.settle(variation, m_random)) {
                    add(std::move(variation));
                    ++m_variations;
                    break;
                }
            }
        }
    }
}

std::size_t Candidates::add(Configuration configuration)
{
    const auto [entry, is_new] = m_positions.try_emplace(configuration.digest(), m_all.size());
    if (is_new) {
        m_all.push_back(std::move(configuration));
    }
    return entry->second;
}

} // namespace lamarck::knowledge
