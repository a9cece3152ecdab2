#include "knowledge/transfer/translation.hpp"

#include "models/loss.hpp"
#include "problems/file/proxies.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lamarck::knowledge {
using problems::Domain;
using problems::Gene;
namespace {

/// A proxy's runs are cut short soon after they pass the best so far, so they are taken to be only this much worse.
constexpr double k_loss_of_cutoff = 1;

/// Inactive unless both are numbers in an order.
Gene nearest_gene(const Domain& domain, problems::Value value)
{
    const auto value_at = [&](std::uint64_t rank) { return domain.value(domain.at(rank)); };
    if (!domain.is_ordered() || !value.is_number() || !value_at(0).is_number() ||
        !value_at(domain.size() - 1).is_number()) {
        return Gene::inactive;
    }
    std::uint64_t low = 0;
    std::uint64_t high = domain.size() - 1;
    while (high - low > 1) {
        const std::uint64_t middle = low + (high - low) / 2;
        (value_at(middle).real() < value.real() ? low : high) = middle;
    }
    return domain.at(value.real() - value_at(low).real() < value_at(high).real() - value.real() ? low : high);
}

/// Sets the gene `ours` of each trial. False, and sets nothing, if all would get the same: the source has not varied
/// the parameter, or the domains have no common values and no order.
bool translate_parameter(const RelatedProblem& source, problems::Slot theirs, const Domain& domain, problems::Slot ours,
                         std::vector<TranslatedTrial>& trials)
{
    const Domain& their_domain = source.selection.problem.space.parameters()[theirs].domain;
    std::vector<std::pair<Gene, bool>> genes;
    genes.reserve(trials.size());
    for (const results::Reading& reading : source.readings) {
        const Gene gene = reading.configuration.genes[theirs];
        const auto same = gene == Gene::inactive ? gene : domain.find(their_domain.value(gene));
        genes.emplace_back(same ? *same : nearest_gene(domain, their_domain.value(gene)), same.has_value());
    }
    if (std::all_of(genes.begin(), genes.end(), [&](const auto& one) { return one.first == genes.front().first; })) {
        return false;
    }
    for (std::size_t index = 0; index < trials.size(); ++index) {
        trials[index].configuration.genes[ours] = genes[index].first;
        trials[index].is_exact = trials[index].is_exact && genes[index].second;
    }
    return true;
}

/// Of the latest search that has one, and had no fixed parameters.
std::optional<results::TrialKey> winner_of(const RelatedProblem& source)
{
    for (const results::Search& search : source.selection.searches) {
        if (search.winner && search.plan.fixed_parameters.empty()) {
            return search.winner;
        }
    }
    return std::nullopt;
}

} // namespace

problems::Configuration Translation::shared_part(problems::Configuration configuration) const
{
    for (std::size_t slot = 0; slot < is_shared.size(); ++slot) {
        configuration.genes[slot] = is_shared[slot] ? configuration.genes[slot] : Gene::inactive;
    }
    return configuration;
}

Translation translate(const RelatedProblem& source, const problems::Space& space)
{
    std::vector<double> costs;
    costs.reserve(source.readings.size());
    for (const results::Reading& reading : source.readings) {
        costs.push_back(reading.cost.value_or(std::numeric_limits<double>::infinity()));
    }
    const models::LossScale scale(costs);
    Translation translation;
    const problems::Configuration blank{std::vector(space.parameters().size(), Gene::inactive)};
    const auto winner = winner_of(source);
    const bool is_proxy = problems::problem_of_proxy(source.selection.revision.name).has_value();
    double best_so_far = std::numeric_limits<double>::infinity();
    for (std::size_t index = 0; index < costs.size(); ++index) {
        const results::Reading& reading = source.readings[index];
        best_so_far = std::min(best_so_far, costs[index]);
        const bool was_cut = reading.status == problems::Status::timeout && is_proxy;
        const double loss =
            std::min(scale.loss_of(costs[index]),
                     was_cut ? scale.loss_of(best_so_far) + k_loss_of_cutoff : std::numeric_limits<double>::max());
        translation.trials.push_back({blank, loss, reading.cost.has_value(), true,
                                      std::max<std::size_t>(reading.samples, 1), reading.trial == winner});
    }
    for (problems::Slot slot = 0; slot < space.parameters().size(); ++slot) {
        const problems::Parameter& parameter = space.parameters()[slot];
        const auto theirs = source.selection.problem.space.find_parameter(parameter.name);
        translation.is_shared.push_back(
            theirs && translate_parameter(source, *theirs, parameter.domain, slot, translation.trials));
    }
    std::stable_sort(translation.trials.begin(), translation.trials.end(),
                     [](const TranslatedTrial& a, const TranslatedTrial& b) { return a.loss < b.loss; });
    return translation;
}

} // namespace lamarck::knowledge
