#pragma once

#include "ga/guided/surrogate.hpp"
#include "ga/guided/transfer_model.hpp"
#include "knowledge/transfer/family_prior.hpp"
#include "models/inference.hpp"

namespace lamarck::knowledge {

/// What is expected of a configuration. Intervals are meant to hold the truth four times in five.
struct Prediction {
    static constexpr double k_confidence = 0.8;

    problems::Configuration configuration;

    /// Of the objective. Nothing before one of the problem's own trials has worked, since nothing else gives its scale.
    /// The bad end is infinite where nothing bounds it.
    std::optional<models::Interval> value;

    /// Until then: the share of the best performance, from 0 to 1, as the relatives differ about it.
    std::optional<models::Interval> share;

    bool is_measured = false; ///< If so, the value is the measured one.
    bool has_failed = false;
    double acquisition_value = 0; ///< Higher is better. Only for comparing predictions of one predictor.
};

/// How much a problem's own results look like a relative's.
struct Similarity {
    FamilyPrior::SourceProblem relative;
    double share = 0;                 ///< How much it counted before any result.
    std::optional<double> similarity; ///< As similarity_of says. Nothing with fewer than k_fewest_to_compare results.
};

/// Predicts any configuration of a problem from its relatives and from its own results, however few.
class Predictor {
public:
    static constexpr std::size_t k_fewest_to_compare = 3;

    /// `own` may be null. Problem and inheritance must outlive the predictor.
    Predictor(const problems::Problem& problem, const FamilyPrior& family_prior, const RelatedProblem* own);
    Predictor(const Predictor&) = delete;
    Predictor& operator=(const Predictor&) = delete;

    /// The problem's own trials, or the most telling of very many.
    const std::vector<ga::guided::Trial>& trials() const { return m_surrogate.trials(); }

    /// As ga::loaded::TransferModel::trust; nothing before there are results to compare.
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
    const FamilyPrior& m_family_prior;
    ga::Settings m_settings;
    ga::History m_history;
    problems::Sampler m_sampler;
    ga::guided::Surrogate m_surrogate;
    std::optional<ga::guided::TransferModel> m_transfer_model; ///< As a search has it, which decides the merits.
    std::optional<ga::guided::TransferModel> m_gauge; ///< One that keeps bad configurations apart, for the values.
};

} // namespace lamarck::knowledge
