#pragma once

#include "models/gaussian/learner.hpp"

#include <cstddef>
#include <cstdint>

/// The tuning constants of the guided search. A score is a cost after warping to mean 0 and variance 1.
namespace lamarck::ga {

/// The features of the Gaussian process, and the prior of its kernel. A weight is the likeliest one in a space of
/// `usual_choices` parameters.
struct EncodingOptions {
    std::uint64_t most_labels = 64;      ///< A larger ordered domain is modelled by position only, not value by value.
    float choice_weight = 0.2F;          ///< Of an unordered or two-valued parameter, and of a special zero.
    float ordered_label_weight = 0.05F;  ///< Of a single value of an ordered domain, and of being active.
    float position_weight = 0.3F;        ///< Of the position in a domain of up to `most_labels` values.
    float fine_position_weight = 0.3F;   ///< Of the position in a larger domain, as a rough effect.
    float smooth_position_weight = 0.6F; ///< Of the position in a larger domain, as a smooth effect.
    float power_weight = 0.1F;           ///< Of being a power of two.
    float usual_choices = 10;            ///< With more parameters than this, fewer of them are expected to matter.
    float usual_concentration = 3;       ///< The concentration of the kernel's prior, up to `usual_choices`.
    float concentration_exponent = 1.3F; ///< How fast it falls in a wider space.
    float additive = 0.3F;               ///< The likeliest factor of the kernel's additive term.
    float roughness = 0.01F;             ///< The likeliest noise variance of a deterministic problem.
    float noise = 0.1F;                  ///< The likeliest noise variance of any other.
    double inner_prior_mean = 0.03;      ///< The penalty for a value at neither end of an ordered domain.
    double full_departure_choices = 5;   ///< With more parameters than this, a departure from the baseline counts less.
    std::int64_t smallest_size = 16;     ///< Whole numbers count as sizes if their powers of two reach this.
    std::int64_t smallest_tile =
        4;                     ///< A zero can mean "off" if the next value is at least this, or the rest are sizes.
    double pareto_shape = 0.2; ///< How much a domain with a Pareto start is stretched at its low end.
};

/// Which trials the Gaussian process is fitted to, and how.
struct SurrogateOptions {
    std::size_t fewest_trials = 3;           ///< With fewer results there is no model.
    std::size_t most_trials = 300;           ///< A larger training set is thinned out.
    std::size_t trials_after_thinning = 280; ///< It must exceed the sum of the next three.
    std::size_t best_kept = 90;              ///< Thinning keeps this many of the best trials.
    std::size_t newest_kept = 70;            ///< It keeps this many of the newest.
    std::size_t most_leaders_kept = 64;      ///< It keeps the best trial of this many populations.
    double largest_excess = 0.25;            ///< A repeat's cost is capped at this share above the trial's median.

    double rank_share_under_noise = 0.3;      ///< How far noisy scores go by rank, not size. See models::Warp.
    double typical_share = 0.75;              ///< Scores flatten beyond this quantile of the costs.
    double typical_share_with_repeats = 0.88; ///< The same where evaluations have several samples.
    double score_per_prior_mean = 0.9;        ///< The score that one unit of Encoding::prior_mean adds at first.
    double trials_to_halve_prior_mean = 100;  ///< After this many trials it adds half of that.
    std::size_t fewest_repeats = 3;           ///< The noise is estimated from repeats once there are this many.

    double steps_per_result = 2;       ///< The gradient steps on the kernel that an early result earns.
    double trials_to_halve_steps = 40; ///< After this many trials a result earns half of that.
    double most_steps_due = 40;        ///< At most this many steps are saved up.
    std::size_t effort = 400;          ///< Limits steps times trials before a proposal. One step is always allowed.
    models::KernelLearnerOptions learner{};
};

/// The initial design, and the expected improvement that chooses the later proposals.
struct AcquisitionOptions {
    int initial_draws = 40;         ///< Each initial proposal is the best of this many random configurations.
    std::size_t most_compared = 64; ///< It keeps its distance from this many of the latest ones.
    double margin = 0.15;           ///< A smaller improvement of the score is not worth a trial.
    double pessimism = 1;           ///< Pending results are assumed this many deviations worse than predicted.
    std::size_t most_pending = 64;  ///< Only this many of the newest pending proposals are considered.
    double exploring_factor = 3;    ///< An exploring proposal multiplies the model's deviations by this.
    double exploring_chance = 0.3;  ///< The share of proposals that explore, to get the search off a plateau.
    double exploring_chance_under_noise = 0.7; ///< Higher, since noise hides the small gains that the others seek.
    std::size_t fewest_durations = 5;          ///< With fewer, all evaluations count as equally long,
    double least_duration_spread = 0.05;       ///< and so they do if their logarithms deviate less than this.
    double duration_exponent = 0.5; ///< A gain is divided by this power of its seconds. At 1, slow regions go unseen.
};

/// The children among which the acquisition function chooses one proposal.
struct BreedingOptions {
    std::size_t children = 90;       ///< Bred from the elites.
    std::size_t grandchildren = 40;  ///< Mutants of the most promising children, in each round.
    int rounds_of_grandchildren = 2; ///< Each round also mutates the mutants of the one before.
    std::size_t neighbours = 40;     ///< Bred instead where the proposal must differ from the best in one gene.
    std::size_t tries_per_child = 6; ///< Children that are invalid or known use up tries.
    std::size_t survivors = 12;      ///< The best children compete again at the population's next turn.
    double immigrant_chance = 0.1;   ///< That a child is a random immigrant.
    double drift_chance = 0.6;       ///< That any other child has its irrelevant genes drawn afresh.
    double crossover_chance = 0.4;   ///< That a child without drift has two parents.
    double mean_parent_rank = 4;     ///< The mean of the exponential distribution that picks an elite by rank.
    double mean_child_rank = 3;      ///< The same for picking a child to mutate.
    float niche_radius = 0.15F;      ///< The least distance from a better population. Random points are 0.45 apart.

    double another_gene_chance = 0.4;       ///< That a mutation goes on to one more gene.
    double relevant_gene_chance = 0.5;      ///< That the gene is picked by its relevance, not uniformly.
    int tries_per_gene = 8;                 ///< For picking a gene that is active and has a choice.
    std::uint64_t largest_small_domain = 8; ///< In a domain up to this size, a gene mutates to any other value.
    double redraw_chance = 0.4;             ///< That a gene of a larger ordered domain is drawn afresh.
    double power_of_two_chance = 0.2;       ///< That it otherwise moves to the next power of two.
    double stride_ratio = 500;              ///< Of the longest stride of any other move to the shortest.
    double negligible_relevance = 0.01;     ///< Drift mostly redraws the genes whose kernel weight is below this.
};

/// Measuring the best trials again under noise.
struct RepeatOptions {
    std::size_t asks_per_repeat = 5;   ///< One ask in this many may be a repeat.
    std::size_t fewest_trials = 12;    ///< No repeat is due before this many new configurations.
    std::size_t contenders = 16;       ///< Only this many of the best trials are repeated.
    std::size_t most_evaluations = 12; ///< No trial is evaluated more often.
    double confidence_width = 2;       ///< Half the width of a trial's confidence interval, in standard errors.
    double winners_penalty = 0.5;      ///< The standard errors added to each estimate when the winner is chosen.
};

/// The use of source problems: the related problems of a TransferPrior. See guided::TransferModel for the terms.
struct TransferOptions {
    double trials_to_halve_share = 40; ///< The sources' share of the proposals has fallen halfway by then.
    double share_steepness = 3;        ///< The exponent of that decline.
    double lasting_share = 0.15;       ///< The share that the sources keep in a long search.
    double portfolio_power = 0.5;      ///< Before any result, a source's performance is exp(-this * loss).
    double value_without_gain = 1e-4;  ///< The weight of performance that is no gain, which breaks ties.

    std::size_t trials_before_exploring = 8; ///< The next three chances apply from this many trials on.
    double exploring_chance = 0.3;           ///< That the model's deviations are multiplied by `exploring_factor`.
    double broad_chance = 0.5;               ///< That the kernel's weights are multiplied by `broad_weight`.
    double near_chance = 0.8;                ///< That the proposal differs from the best trial in one gene.
    double exploring_factor = 4;             ///< Above 1, it favours configurations that the model is unsure of.
    float broad_weight = 0.3F;               ///< Below 1, it lets each result speak for a broader region.

    // One dominant source is a good guide, but no other source can then stand for how the problem differs from it, so
    // the problem's own part must. The `dominant_` values hold where one source has all of the shares.
    double dominance_exponent = 1.5; ///< Dominance is the sum of the squared shares, to this power.
    double dominant_common_weight = 0.85;
    double dominant_common_deviation = 0.35;
    double dominant_unit = 0.3;
    double disagreement_exponent =
        3; ///< A parameter's kernel weights go by its disagreement, to this times the dominance.
    double least_disagreement = 0.01; ///< Added to every disagreement.

    double common_weight = 0.62;    ///< The prior mean of the weight on the sources' mean regret.
    double common_deviation = 0.55; ///< The prior deviation of that weight.
    double single_deviation = 0.9;  ///< The prior deviation of the weight on one source's departure from the mean.
    double level_deviation = 0.3;   ///< The prior deviation of the constant term.
    double unrelated_chance = 0.02; ///< The prior chance that the sources say nothing about this problem.
    double trials_of_patience = 12; ///< Beyond this many trials, that chance grows with the square of their number.
    double usual_unit = 0.15;       ///< The likeliest spread of the problem's own part, in regret.
    double unit_spread = 1;         ///< The prior deviation of that spread's logarithm.
    double unit_step = 0.6;         ///< The spreads that are tried lie this far apart in their logarithms.
    int unit_steps_down = 1;        ///< How many are tried below the likeliest.
    int unit_steps_up = 2;          ///< How many are tried above it.
    double own_roughness = 0.004;   ///< The noise variance that the own part has even without measurement noise.
    double least_noise = 0.03;      ///< The least deviation of a noisy measurement, in regret.
    double regret_per_prior_mean = 0.09; ///< The regret that one unit of Encoding::prior_mean adds.
    double untried_deviation = 0.11;     ///< Of the effect of an untried value of a parameter that matters, in regret.
    double regret_margin = 0.012;        ///< Smaller improvements do not count.
    std::size_t best_in_subset = 40;     ///< The model is fitted to this many of the best trials.
    std::size_t others_in_subset = 40;   ///< It is also fitted to this many others, spread evenly by rank.
    std::size_t most_pending = 64;       ///< Only this many of the newest pending proposals are considered.
};

struct GuidedOptions {
    EncodingOptions encoding{};
    SurrogateOptions surrogate{};
    AcquisitionOptions acquisition{};
    BreedingOptions breeding{};
    RepeatOptions repeats{};
    TransferOptions transfer{};
};

} // namespace lamarck::ga
