#include "analysis/effects/effects.hpp"

#include "analysis/effects/interactions.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

namespace lamarck::analysis {
using problems::Slot;
namespace {

/// What has been found out about a parameter so far. Figures are on the sample's scale.
struct ParameterState {
    ParameterEffect effect;
    std::vector<std::size_t> rows;      ///< By level.
    std::vector<std::size_t> contrasts; ///< Its positions among all.
    std::vector<bool> is_found;         ///< By resample.
    std::uint64_t estimated = 0;        ///< Well tried levels with an estimate. Size and bound come from these.
    double size = 0;
    double bound = 0;
    double rough_size = 0; ///< From all levels.
    bool has_odd_level = false;
    bool has_supported_change = false;
    bool has_significant_change = false;
    bool has_equal_rival = false; ///< Its rival fits the trials just as well.
};

class EffectsEstimator {
public:
    EffectsEstimator(const Evidence& evidence, const Sample& sample)
        : m_evidence(evidence), m_sample(sample), m_options(sample.options), m_counterfactuals(evidence, sample),
          m_fits(sample), m_pairs(find_interactions(evidence, sample, m_fits, m_counterfactuals))
    {
        for (Slot slot = 0; slot < evidence.factors.size(); ++slot) {
            m_states.push_back(count_trials(slot));
        }
    }

    Effects run()
    {
        const std::vector<Contrast> contrasts = rank_levels();
        const Jackknife jackknife(m_sample, m_fits, contrasts);
        for (ParameterState& state : m_states) {
            if (state.effect.influence == Influence::undecided) {
                measure_stability(state, jackknife);
                measure_changes(state, jackknife, contrasts);
                decide(state);
            }
        }
        propagate_influence();
        return summarise();
    }

private:
    ParameterState count_trials(Slot slot) const
    {
        const Factor& factor = m_evidence.factors[slot];
        ParameterState state{{slot, factor.name}, std::vector<std::size_t>(factor.levels.size())};
        ParameterEffect& effect = state.effect;
        for (const Level& level : factor.levels) {
            effect.levels.push_back({level});
        }
        for (std::size_t trial = 0; trial < factor.codes.size(); ++trial) {
            const Code code = factor.codes[trial];
            ++(is_level(code) ? effect.levels[code].trials : code == k_fixed ? effect.fixed : effect.inactive);
            if (is_level(code) && !m_evidence.trials[trial].cost) {
                ++effect.levels[code].failures;
            }
        }
        for (const Code code : m_sample.design.variables()[slot].codes) {
            if (is_level(code)) {
                ++state.rows[code];
            }
        }
        const auto works = [](const LevelEffect& level) { return level.trials > level.failures; };
        const auto first = std::find_if(effect.levels.begin(), effect.levels.end(), works);
        if (first == effect.levels.end()) {
            effect.influence = Influence::untested;
        } else if (std::none_of(first + 1, effect.levels.end(), works) && first->level.kind == Level::Kind::value &&
                   first->trials - first->failures >= k_fewest_working_trials) {
            effect.influence = Influence::constant;
            effect.best = first - effect.levels.begin();
        }
        return state;
    }

    /// Fewer trials give an estimate, but neither a best level nor a claim.
    bool is_well_tried(const ParameterState& state, std::size_t level) const
    {
        return state.rows[level] >= (m_sample.design.rows() < 30 ? 2 : 3);
    }

    /// Each level against its parameter's commonest.
    std::vector<Contrast> first_contrasts() const
    {
        std::vector<Contrast> contrasts;
        for (const ParameterState& state : m_states) {
            const std::size_t common = std::max_element(state.rows.begin(), state.rows.end()) - state.rows.begin();
            if (state.rows.empty() || state.rows[common] == 0) {
                continue;
            }
            const auto shares = m_counterfactuals.shares(state.effect.slot, m_fits.pool().rules);
            for (std::size_t level = 0; level < shares.size(); ++level) {
                if (state.rows[level] > 0) {
                    contrasts.push_back({difference(shares[level], shares[common]), state.effect.slot, level, common});
                }
            }
        }
        return contrasts;
    }

    /// Finds each parameter's best level, and gives the contrasts that are reported: of each parameter, first the best
    /// level against the next, and then the others against the best.
    std::vector<Contrast> rank_levels()
    {
        const std::vector<Contrast> first = first_contrasts();
        const Estimates estimates = m_fits.estimate_contrasts(m_fits.whole(), first);
        std::vector<std::vector<std::tuple<bool, double, std::size_t>>> ranked(m_states.size());
        for (std::size_t index = 0; index < first.size(); ++index) {
            if (const Slot slot = *first[index].slot; estimates[index]) {
                ranked[slot].emplace_back(!is_well_tried(m_states[slot], first[index].level), estimates[index]->value,
                                          index);
            }
        }
        std::vector<Contrast> contrasts;
        for (Slot slot = 0; slot < ranked.size(); ++slot) {
            std::sort(ranked[slot].begin(), ranked[slot].end());
            for (std::size_t place = 0; place < ranked[slot].size() && ranked[slot].size() > 1; ++place) {
                const Contrast& own = first[std::get<2>(ranked[slot][place])];
                const Contrast& other = first[std::get<2>(ranked[slot][place == 0 ? 1 : 0])];
                m_states[slot].contrasts.push_back(contrasts.size());
                contrasts.push_back({difference(own.weights, other.weights), slot, own.level, other.level});
            }
        }
        return contrasts;
    }

    static std::vector<double> difference(std::vector<double> from, std::span<const double> less)
    {
        std::transform(from.begin(), from.end(), less.begin(), from.begin(), std::minus());
        return from;
    }

    bool is_selected(Slot slot, const Fit& fit) const
    {
        return std::any_of(fit.held.begin(), fit.held.end(), [&](std::size_t rule) {
            return m_counterfactuals.affects(slot, m_fits.pool().rules[rule]);
        });
    }

    /// A resample in which the parameter was hardly ever free to vary says nothing about it.
    void measure_stability(ParameterState& state, const Jackknife& jackknife) const
    {
        const Slot slot = state.effect.slot;
        const models::RowSet free = m_sample.design.rows_of({{slot, m_sample.design.variables()[slot].all_levels()}});
        double count = 0;
        double found = 0;
        for (std::size_t resample = 0; resample < m_fits.resample_fits().size(); ++resample) {
            const auto is_significant = [&](std::size_t contrast) {
                const auto& estimate = jackknife.in_resample(resample, contrast);
                return estimate && std::abs(estimate->value) > m_options.significant_score * estimate->error;
            };
            state.is_found.push_back(is_selected(slot, m_fits.resample_fits()[resample]) ||
                                     std::any_of(state.contrasts.begin(), state.contrasts.end(), is_significant));
            if (4 * free.count_shared(m_fits.resample_fits()[resample].rows) > free.size()) {
                ++count;
                found += state.is_found.back() ? 1 : 0;
            }
        }
        state.effect.stability = count > 0 ? found / count : 0;
    }

    /// The regression takes the one or two trials of a rare level for outliers, but they are all that is known of it.
    double excess_of(const ParameterState& state, std::size_t level) const
    {
        double sum = 0;
        if (!is_well_tried(state, level)) {
            for (const std::uint32_t row :
                 m_sample.design.rows_of({{state.effect.slot, std::uint64_t{1} << level}}).list()) {
                sum += m_fits.pool().excess[row];
            }
        }
        return sum / static_cast<double>(state.rows[level]);
    }

    void measure_changes(ParameterState& state, const Jackknife& jackknife, std::span<const Contrast> contrasts) const
    {
        ParameterEffect& effect = state.effect;
        double worst = -std::numeric_limits<double>::infinity();
        for (const std::size_t index : state.contrasts) {
            auto estimate =
                jackknife.estimate_of(index, [&](std::size_t resample) { return state.is_found[resample]; });
            if (!estimate) {
                continue;
            }
            const Contrast& contrast = contrasts[index];
            estimate->value += excess_of(state, contrast.level) - excess_of(state, contrast.against);
            LevelEffect& level = effect.levels[contrast.level];
            level.change = estimate->change(m_sample.scale);
            level.against = contrast.against;
            effect.best = contrasts[state.contrasts.front()].level;
            if (contrast.level != effect.best && estimate->value > worst) {
                effect.worst = contrast.level;
                worst = estimate->value;
            }
            const double size = std::abs(estimate->value);
            state.rough_size = std::max(state.rough_size, size);
            if (!is_well_tried(state, contrast.level) || !is_well_tried(state, contrast.against)) {
                level.change->is_supported = false;
                state.has_odd_level |= size - estimate->half_width > m_sample.scale.tolerance;
                continue;
            }
            ++state.estimated;
            state.size = std::max(state.size, size);
            state.bound = std::max(state.bound, size + estimate->half_width);
            state.has_supported_change |= size >= m_sample.scale.negligible && estimate->is_supported;
            state.has_significant_change |= std::abs(estimate->score) > m_options.significant_score;
        }
        for (const PairEffect& pair : m_pairs) {
            if (pair.first == effect.slot || pair.second == effect.slot) {
                state.size = std::max(state.size, pair.strength / 2);
                state.bound = std::max(state.bound, pair.strength / 2);
            }
        }
    }

    /// At least half of the levels that there are to try have an estimate, and no other stands out.
    bool is_covered(const ParameterState& state) const
    {
        const Factor& factor = m_evidence.factors[state.effect.slot];
        const std::uint64_t domain = m_evidence.space.parameters()[state.effect.slot].domain.size();
        return 2 * state.estimated >= (factor.has_bands() ? factor.levels.size() : domain) && !state.has_odd_level;
    }

    /// A model of many rules is approximating something, and any parameter can serve to patch its errors by narrowing
    /// a rule. One that has no rule of its own must gain more than such patches did on generated problems.
    double allowance_for_patching(Slot slot) const
    {
        const std::vector<std::size_t>& held = m_fits.whole().held;
        const bool has_own_rule = std::any_of(held.begin(), held.end(), [&](std::size_t index) {
            const models::Rule& rule = m_fits.pool().rules[index];
            return rule.size() == 1 && m_counterfactuals.affects(slot, rule);
        });
        return has_own_rule ? 0 : m_options.patch_loss_per_pair * static_cast<double>(held.size() * held.size());
    }

    void decide(ParameterState& state) const
    {
        ParameterEffect& effect = state.effect;
        const CostScale& scale = m_sample.scale;
        const bool is_in_model = is_selected(effect.slot, m_fits.whole());
        const Omission omission = is_in_model ? m_fits.omit(effect.slot, m_counterfactuals) : Omission();
        const bool is_replaceable = omission.rival && omission.loss < m_options.decisive_loss;
        const double loss = omission.loss - allowance_for_patching(effect.slot);
        const bool is_needed = loss >= m_options.decisive_loss || (state.has_significant_change && !is_replaceable);
        const bool is_bounded = state.estimated > 0 && state.bound <= scale.tolerance && is_covered(state);
        const bool is_plainly_needed = loss >= m_options.overwhelming_loss && !is_bounded;
        if (effect.stability >= m_options.least_stability &&
            ((is_needed && state.has_supported_change) || is_plainly_needed)) {
            effect.influence = Influence::matters;
            state.size = std::max(state.size, state.rough_size);
        } else if (is_replaceable && state.has_significant_change && state.size >= scale.negligible) {
            effect.influence = Influence::entangled;
            effect.rival = omission.rival;
            state.has_equal_rival = omission.loss < m_options.equal_rival_loss;
        } else if (is_bounded) {
            effect.influence = Influence::inert;
        }
    }

    /// A parameter matters if it switches on one that does, and the rival of an entangled one is never called inert.
    void propagate_influence()
    {
        const auto matters = [&](Slot slot) { return m_states[slot].effect.influence == Influence::matters; };
        for (ParameterState& state : m_states) {
            ParameterEffect& effect = state.effect;
            const std::vector<Slot>& dependents = m_counterfactuals.dependents(effect.slot);
            if (effect.influence == Influence::inert && std::any_of(dependents.begin(), dependents.end(), matters)) {
                effect.influence = Influence::matters;
            }
            if (effect.rival && !matters(*effect.rival) && !m_states[*effect.rival].effect.rival) {
                ParameterEffect& rival = m_states[*effect.rival].effect;
                rival.influence = state.has_equal_rival ? Influence::entangled : Influence::undecided;
                rival.rival = effect.slot;
            }
        }
    }

    Effects summarise()
    {
        const CostScale& scale = m_sample.scale;
        Effects effects{scale.is_relative, scale.size_of(scale.tolerance), m_sample.resampling,
                        m_sample.units,    m_sample.design.rows(),         m_fits.explained()};
        const auto matters = [&](Slot slot) { return m_states[slot].effect.influence == Influence::matters; };
        for (const PairEffect& pair : m_pairs) {
            if (matters(pair.first) && matters(pair.second)) {
                effects.interactions.push_back(pair.interaction);
            }
        }
        for (const ParameterState& state : m_states) {
            ParameterEffect& effect = effects.parameters.emplace_back(state.effect);
            effect.size = scale.size_of(state.size);
            effect.bound = state.estimated > 0 ? std::optional(scale.size_of(state.bound)) : std::nullopt;
            for (LevelEffect& level : effect.levels) {
                if (level.change && effect.influence != Influence::matters) {
                    level.change->is_supported = false;
                }
            }
        }
        std::stable_sort(effects.parameters.begin(), effects.parameters.end(), [](const auto& a, const auto& b) {
            return std::pair(a.influence, -a.size) < std::pair(b.influence, -b.size);
        });
        return effects;
    }

    const Evidence& m_evidence;
    const Sample& m_sample;
    const EffectsOptions& m_options;
    Counterfactuals m_counterfactuals;
    Fits m_fits;
    std::vector<PairEffect> m_pairs;
    std::vector<ParameterState> m_states; ///< By slot.
};

} // namespace

const std::string& name_of(Influence influence)
{
    static const std::vector<std::string> names{"matters", "entangled", "undecided", "inert", "constant", "untested"};
    return names[static_cast<std::size_t>(influence)];
}

const std::string& name_of(Resampling resampling)
{
    static const std::vector<std::string> names{"searches", "populations", "stretches", "trials"};
    return names[static_cast<std::size_t>(resampling)];
}

const ParameterEffect& Effects::of(std::string_view name) const
{
    return *std::find_if(parameters.begin(), parameters.end(), [&](const auto& one) { return one.name == name; });
}

Effects estimate_effects(const Evidence& evidence, problems::Direction direction, std::uint64_t seed,
                         const EffectsOptions& options)
{
    const Sample sample = draw_sample(evidence, direction, seed, options);
    return EffectsEstimator(evidence, sample).run();
}

} // namespace lamarck::analysis
