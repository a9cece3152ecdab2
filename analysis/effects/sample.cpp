#include "analysis/effects/sample.hpp"

#include "models/summary.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace lamarck::analysis {
using models::Variable;
namespace {

constexpr std::uint64_t k_sample_stream = 0xEF;

std::vector<std::size_t> choose_trials(const Evidence& evidence, support::Random& random, const EffectsOptions& options)
{
    const std::size_t most = std::clamp(options.most_sampled_codes / std::max<std::size_t>(evidence.factors.size(), 1),
                                        options.fewest_sampled_rows, options.most_sampled_rows);
    std::vector<std::size_t> trials = evidence.working;
    if (trials.size() > most) {
        for (std::size_t index = 0; index < most; ++index) {
            std::swap(trials[index], trials[index + random.below(trials.size() - index)]);
        }
        trials.resize(most);
    }
    std::sort(trials.begin(), trials.end());
    return trials;
}

/// Numbers the rows' keys in the order in which they first occur.
template <typename KeyOf>
std::vector<std::size_t> number_by(const Evidence& evidence, std::span<const std::size_t> trials, KeyOf key_of)
{
    std::map<decltype(key_of(evidence.trials.front())), std::size_t> numbers;
    std::vector<std::size_t> result;
    for (const std::size_t trial : trials) {
        result.push_back(numbers.emplace(key_of(evidence.trials[trial]), numbers.size()).first->second);
    }
    return result;
}

std::size_t count_numbers(std::span<const std::size_t> numbers)
{
    return *std::max_element(numbers.begin(), numbers.end()) + 1;
}

std::vector<std::size_t> searches_of(const Evidence& evidence, std::span<const std::size_t> trials)
{
    return number_by(evidence, trials, [](const results::Reading& reading) { return reading.search; });
}

/// Nothing unless the factor has bands. A domain that is searched from its low end is stretched there.
std::vector<double> positions_of(const Evidence& evidence, problems::Slot slot, std::span<const std::size_t> trials)
{
    std::vector<double> positions;
    if (evidence.factors[slot].has_bands()) {
        const problems::Domain& domain = evidence.space.parameters()[slot].domain;
        for (const std::size_t trial : trials) {
            const problems::Gene gene = evidence.trials[trial].configuration.genes[slot];
            const double rank = gene == problems::Gene::inactive ? 0 : static_cast<double>(domain.rank(gene));
            positions.push_back(domain.start() == problems::Domain::Start::pareto ? std::log1p(rank) : rank);
        }
    }
    return positions;
}

std::vector<Variable> variables_of(const Evidence& evidence, std::span<const std::size_t> trials,
                                   const EffectsOptions& options)
{
    std::vector<Variable> variables;
    for (problems::Slot slot = 0; slot < evidence.factors.size(); ++slot) {
        const Factor& factor = evidence.factors[slot];
        Variable& variable = variables.emplace_back(Variable{{}, factor.levels.size(), factor.is_ordered});
        variable.positions = positions_of(evidence, slot, trials);
        for (const std::size_t trial : trials) {
            variable.codes.push_back(factor.codes[trial]);
        }
    }
    const std::vector<std::size_t> searches = searches_of(evidence, trials);
    Variable search{{}, std::min<std::size_t>(count_numbers(searches), k_most_levels), false, true};
    // An import may be sorted by a parameter or by cost, so its order says nothing about time.
    Variable period{{}, options.periods, true, true};
    for (std::size_t row = 0; row < trials.size(); ++row) {
        search.codes.push_back(static_cast<Code>(searches[row] % k_most_levels));
        const bool is_imported = !evidence.trials[trials[row]].population;
        period.codes.push_back(is_imported ? k_inactive : static_cast<Code>(row * options.periods / trials.size()));
    }
    variables.push_back(std::move(search));
    variables.push_back(std::move(period));
    return variables;
}

void scale_costs(const Evidence& evidence, problems::Direction direction, Sample& sample)
{
    CostScale& scale = sample.scale;
    scale.sign = direction == problems::Direction::minimize ? 1 : -1;
    scale.is_relative = scale.sign * evidence.cost(evidence.working.front()) > 0 &&
                        scale.sign * evidence.cost(evidence.working.back()) > 0;
    std::vector<double>& values = sample.response;
    for (const std::size_t trial : sample.trials) {
        const double cost = evidence.cost(trial);
        values.push_back(scale.is_relative ? scale.sign * std::log(scale.sign * cost) : cost);
    }
    for (const double tail : {0.0, 0.05}) {
        const double spread = models::quantile(values, 1 - tail) - models::quantile(values, tail);
        scale.unit = spread > 0 ? spread : scale.unit;
    }
    const double centre = models::median(values);
    for (double& value : values) {
        // One absurd cost must not ruin the precision of all sums.
        value = std::clamp((value - centre) / scale.unit, -1e3, 1e3);
    }
    scale.negligible = scale.is_relative ? std::min(0.01 / scale.unit, 0.02) : 0.02;
    scale.tolerance =
        scale.is_relative ? std::clamp(0.3, std::log(1.02) / scale.unit, std::log(1.05) / scale.unit) : 0.1;
}

/// There are several, and none of them is nearly everything.
bool can_be_resampled(std::span<const std::size_t> units, const EffectsOptions& options)
{
    std::vector<double> sizes(count_numbers(units));
    for (const std::size_t unit : units) {
        ++sizes[unit];
    }
    const double largest = *std::max_element(sizes.begin(), sizes.end());
    return sizes.size() >= options.fewest_units &&
           largest <= options.largest_unit_share * static_cast<double>(units.size());
}

/// The unit of each row.
std::vector<std::size_t> divide_rows(const Evidence& evidence, Sample& sample, support::Random& random,
                                     const EffectsOptions& options)
{
    const std::vector<std::size_t>& trials = sample.trials;
    std::vector<std::size_t> units = searches_of(evidence, trials);
    if (can_be_resampled(units, options)) {
        sample.resampling = Resampling::searches;
        return units;
    }
    units = number_by(evidence, trials, [](const auto& one) { return std::pair(one.search, one.population); });
    if (can_be_resampled(units, options)) {
        sample.resampling = evidence.has_linked_populations ? Resampling::populations : Resampling::searches;
        return units;
    }
    const std::size_t count = std::min(options.stretches, trials.size());
    std::size_t imported = 0;
    for (std::size_t row = 0; row < trials.size(); ++row) {
        units[row] = row * count / trials.size();
        imported += evidence.trials[trials[row]].population ? 0 : 1;
    }
    sample.resampling = 2 * imported > trials.size() ? Resampling::trials : Resampling::stretches;
    if (sample.resampling == Resampling::trials) {
        random.shuffle(units);
    }
    return units;
}

/// The delete-d jackknife: one fold of the units is left out at a time, or one unit where there are few.
std::vector<Resample> resamples_of(std::span<const std::size_t> units, support::Random& random,
                                   const EffectsOptions& options)
{
    std::vector<std::size_t> positions(count_numbers(units));
    std::iota(positions.begin(), positions.end(), 0);
    const bool is_singly = positions.size() < 2 * options.folds || units.size() < options.fewest_rows_for_folds;
    const std::size_t folds = is_singly ? positions.size() : options.folds;
    std::vector<Resample> resamples;
    for (std::size_t round = 0; round < (is_singly ? 1 : options.fold_rounds); ++round) {
        random.shuffle(positions);
        for (std::size_t fold = 0; fold < folds; ++fold) {
            models::RowSet rows(units.size(), false);
            for (std::size_t row = 0; row < units.size(); ++row) {
                if (positions[units[row]] % folds != fold) {
                    rows.insert(row);
                }
            }
            resamples.push_back({std::move(rows), static_cast<double>(folds - 1)});
        }
    }
    return resamples;
}

} // namespace

double CostScale::change_of(double difference) const
{
    return is_relative ? std::expm1(sign * difference * unit) : sign * difference * unit;
}

double CostScale::size_of(double difference) const
{
    return is_relative ? std::expm1(difference * unit) : difference * unit;
}

Sample draw_sample(const Evidence& evidence, problems::Direction direction, std::uint64_t seed,
                   const EffectsOptions& options)
{
    support::Random random(seed, k_sample_stream);
    const std::vector<std::size_t> trials = choose_trials(evidence, random, options);
    Sample sample{trials, models::Design(variables_of(evidence, trials, options))};
    sample.options = options;
    scale_costs(evidence, direction, sample);
    const std::vector<std::size_t> units = divide_rows(evidence, sample, random, options);
    sample.units = count_numbers(units);
    sample.resamples = resamples_of(units, random, options);
    return sample;
}

} // namespace lamarck::analysis
