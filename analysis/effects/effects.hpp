#pragma once

#include "analysis/effects/options.hpp"
#include "analysis/evidence.hpp"
#include "models/inference.hpp"

/// What each assignment does to the objective while everything else stays as it is. A search's history makes a value
/// common among good trials if a good ancestor merely had it, so frequencies and plain means prove nothing. The figures
/// here come from a regression on all parameters together, which is selected and fitted anew on parts of the trials.
namespace lamarck::analysis {

enum class Influence : std::uint8_t {
    matters,
    entangled, ///< It or its rival matters, but they changed together too often to say which.
    undecided, ///< The trials show neither an effect nor that there is none.
    inert,     ///< Any effect is within the tolerance.
    constant,  ///< All working trials that were free to set it have one value.
    untested   ///< In every working trial it was inactive or fixed.
};

/// What was left out in turn to see how stable the findings are, from the strongest method to the weakest.
enum class Resampling : std::uint8_t {
    searches,    ///< Whole searches, or their populations.
    populations, ///< Whole populations of one search, which shared a model or migrants.
    stretches,   ///< Consecutive trials of a history.
    trials       ///< Random trials of an import, whose history is unknown.
};

const std::string& name_of(Influence influence);
const std::string& name_of(Resampling resampling);

/// A change of the objective's value: a share of it (0.1 is 10 % more) if Effects::is_relative, or else in its unit.
struct Change {
    models::Interval interval; ///< For 95 % confidence.
    double stability = 0;      ///< The share of resamples that find it again, with the same sign.
    bool is_supported = false; ///< It is stable, and the interval excludes zero.
};

struct LevelEffect {
    Level level;
    std::size_t trials = 0; ///< Failed ones too.
    std::size_t failures = 0;

    /// Of having this level instead of the level `against`: the best one, or for that the second best. It is averaged
    /// over the trials in which the parameter is active. Nothing where there are too few trials to tell.
    std::optional<Change> change;
    std::size_t against = 0;
};

struct ParameterEffect {
    problems::Slot slot = 0;
    std::string name;
    Influence influence = Influence::undecided;
    std::vector<LevelEffect> levels; ///< Those that were tried, in the order of the domain.
    std::optional<std::size_t> best; ///< Among the levels.
    std::optional<std::size_t> worst;

    /// How much worse the worst level is than the best, or half its strongest interaction if that is more. Like a
    /// Change, but never negative.
    double size = 0;
    std::optional<double> bound;         ///< The upper end of the intervals for that, among well tried levels.
    double stability = 0;                ///< The share of resamples that find any effect of it.
    std::optional<problems::Slot> rival; ///< A parameter that could explain the same effect.
    std::size_t inactive = 0;            ///< Trials in which it was inactive.
    std::size_t fixed = 0;               ///< Trials in which it was a fixed parameter.
};

/// Changing `first` from one level to another has a different effect once `second` has changed too.
struct Interaction {
    struct Move {
        std::string name;
        Level from;
        Level to;
    };

    Move first;
    Move second;
    Change change; ///< Of both moves together, beyond that of each alone.
};

struct Effects {
    bool is_relative = true; ///< All values of the objective are positive.
    double tolerance = 0;    ///< For an inert parameter's bound.
    Resampling resampling = Resampling::trials;
    std::size_t units = 0;    ///< How many searches, populations, stretches or groups of trials there are.
    std::size_t modelled = 0; ///< The working trials that the regression saw. Of very many, it takes a sample.
    double explained = 0;     ///< Its share of their variance.
    std::vector<ParameterEffect> parameters; ///< All of them, by influence and then by size.
    std::vector<Interaction> interactions;   ///< Supported ones, the strongest first.

    /// The parameter must exist.
    const ParameterEffect& of(std::string_view name) const;
};

constexpr std::uint64_t k_default_analysis_seed = 1;

/// Needs evidence without a shortage. Equal arguments give equal results.
Effects estimate_effects(const Evidence& evidence, problems::Direction direction,
                         std::uint64_t seed = k_default_analysis_seed, const EffectsOptions& options = {});

} // namespace lamarck::analysis
