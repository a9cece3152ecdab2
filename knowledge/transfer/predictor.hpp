#pragma once

#include "ga/guided/surrogate.hpp"
#include "ga/guided/transfer_model.hpp"
#include "knowledge/transfer/family_model.hpp"
#include "models/inference.hpp"

namespace lamarck::knowledge {

/// What is expected of a configuration. Intervals are meant to hold the truth four times in five.
struct Prediction {
    static constexpr double k_confidence = 0.8;

    problems::Configuration configuration;

    /// Of the objective. Nothing before one of the problem's own trials has worked, since nothing else gives its scale.
    /// The bad end is infinite where nothing bounds it.
    std::optional<models::Interval> value;

    /// Until then: the share of the best performance, from 0 to 1. It is wider the more the sources disagree.
    std::optional<models::Interval> share;

    bool is_measured = false; ///< If so, the value is the measured one.
    bool has_failed = false;
    double acquisition_value = 0; ///< Higher is better. Only for comparing predictions of one predictor.
};

/// How much a problem's own results look like those of a source.
struct Similarity {
    Source source;
    double share = 0;                 ///< How much it counted before any result.
    std::optional<double> similarity; ///< As similarity_of says. Nothing with fewer than k_fewest_to_compare results.
};

struct PredictorOptions {
    /// This part of a predicted regret is added to its deviation. Probes are chosen among the promising configurations,
    /// so they show little of how a problem differs from its sources elsewhere.
    double deviation_per_regret = 0.25;
    double least_deviation = 0.01; ///< Of a predicted regret.

    /// The deviation of the share of the best performance that is assumed beside the sources' own, so that one or two
    /// that agree do not give certainty.
    double prior_deviation = 0.2;

    /// A source's best falls short of its optimum by about this much, divided by the root of the number of its trials.
    double shortfall = 0.5;

    double largest_regret = 10;          ///< The cap on regrets. It flattens only losses of a hundredfold and more.
    double largest_estimate_share = 0.5; ///< A point estimate is at most this part of that cap.
    int training_calls = 10;             ///< How often the surrogate is trained on the problem's own results.
};

/// Predicts any configuration of a problem from its related problems and from its own results, however few.
class Predictor {
public:
    static constexpr std::size_t k_fewest_to_compare = 3;

    /// `own` may be null. Problem and prior must outlive the predictor.
    Predictor(const problems::Problem& problem, const FamilyModel& family_model, const RelatedProblem* own,
              const PredictorOptions& options = {});
    Predictor(const Predictor&) = delete;
    Predictor& operator=(const Predictor&) = delete;

    /// The problem's own trials, or the training subset of very many.
    const std::vector<ga::guided::Trial>& trials() const { return m_surrogate.trials(); }

    /// As ga::guided::TransferModel::trust; nothing before there are results to compare.
    std::optional<double> trust() const;

    std::vector<Prediction> predict(std::span<const problems::Configuration> configurations) const;

    /// The most alike first; without similarity, those whose aspects are nearest.
    std::vector<Similarity> similarities() const;

private:
    void learn(const RelatedProblem& own);
    void add_values(std::vector<Prediction>& predictions,
                    std::span<const problems::Configuration> configurations) const;
    void add_shares(std::vector<Prediction>& predictions,
                    std::span<const problems::Configuration> configurations) const;
    models::Interval value_between(double cost, double lowest, double highest) const;

    const problems::Problem& m_problem;
    const FamilyModel& m_family_model;
    PredictorOptions m_options;
    ga::Settings m_settings;
    ga::History m_history;
    problems::Sampler m_sampler;
    ga::guided::Surrogate m_surrogate;
    std::optional<ga::guided::TransferModel> m_transfer_model; ///< As in a search. It gives the acquisition values.
    std::optional<ga::guided::TransferModel> m_value_model;    ///< With a higher cap on regrets. It gives the values.
};

} // namespace lamarck::knowledge
