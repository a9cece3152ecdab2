#include "knowledge/transfer/sources.hpp"

#include "problems/file/proxies.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace lamarck::knowledge {
using problems::Configuration;

Sources::Sources(const problems::Problem& problem, const Position& position, std::span<const RelatedProblem> related,
                 const SourceOptions& options)
    : m_options(options), m_encoding(problem.space, problem.baseline), m_metric(position, related)
{
    std::multimap<double, const RelatedProblem*> nearest;
    for (const RelatedProblem& one : related) {
        if (const auto owner = problems::problem_of_proxy(one.selection.revision.name);
            owner &&
            (!options.takes_own_proxies || owner != problems::problem_of_proxy(problem.name).value_or(problem.name))) {
            continue;
        }
        nearest.emplace(m_metric.distance(position, Position::of(one)), &one);
    }
    for (auto next = nearest.begin(); next != nearest.end() && size() < options.most_sources; ++next) {
        const auto converted = with_objective(*next->second, problem.goal.objective);
        add(converted ? *converted : *next->second, problem.space);
    }
}

void Sources::add(const RelatedProblem& related, const problems::Space& space)
{
    const std::size_t working = related.working_trials();
    const auto cut_short = static_cast<std::size_t>(
        std::ranges::count(related.readings, problems::Status::timeout, &results::Reading::status));
    if (working == 0 || working + cut_short < m_options.fewest_trials) {
        return;
    }
    Translation translation = translate(related, space);
    const std::size_t shared = std::count(translation.is_shared.begin(), translation.is_shared.end(), true);
    if (shared == 0) {
        return;
    }
    const auto trials = static_cast<double>(working + cut_short);
    Source& source = m_sources.emplace_back(
        Source{related.label, Position::of(related), related.readings.size(), shared,
               static_cast<double>(shared) * trials / (trials + m_options.trials_for_half_weight),
               related.selection.problem.is_deterministic});
    for (const TranslatedTrial& trial : translation.trials) {
        if (trial.is_winner) {
            source.winner = trial.configuration;
        }
    }
    m_surrogates.emplace_back(std::move(translation), m_encoding, related.selection.problem.is_deterministic,
                              m_options.surrogate);
}

Sources::Losses Sources::losses(std::span<const Configuration> configurations) const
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

std::vector<std::string> shortages_of(std::span<const RelatedProblem> related)
{
    std::vector<std::string> shortages;
    for (const RelatedProblem& problem : related) {
        const std::size_t working = problem.working_trials();
        if (const std::size_t fewest = SourceOptions().fewest_trials; working < fewest) {
            shortages.push_back(fmt::format("{} is left out: it has {}, and needs {}.", problem.label,
                                            support::count_of(working, "working trial"), fewest));
        }
    }
    return shortages;
}

} // namespace lamarck::knowledge
