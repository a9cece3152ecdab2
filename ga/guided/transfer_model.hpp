#pragma once

#include "ga/guided/acquisition_function.hpp"
#include "ga/guided/encoding.hpp"
#include "ga/guided/training_set.hpp"
#include "ga/guided/tried_values.hpp"
#include "ga/strategy/transfer_prior.hpp"
#include "models/loss.hpp"

/// How the guided search uses what related problems have measured.
namespace lamarck::ga::guided {

/// A model of a problem from a few of its results: a weighted sum of the source problems' losses, plus a Gaussian
/// process for the problem's own part. The weights start at the sources' shares and are fitted to the results. They can
/// become zero or negative.
///
/// Its values are regrets: losses against the best result so far, flattened towards the bad end, where they matter
/// little and vary most. As an acquisition function it gives the expected improvement. In a wide space, each value that
/// the problem has not tried adds to the variance, since it may matter here though it did not in the sources. So one
/// proposal tries many values that look harmless, where otherwise each would need a trial of its own.
class TransferModel : public AcquisitionFunction {
public:
    struct Setting {
        const TransferPrior& transfer_prior;
        const Encoding& encoding;
        models::Kernel kernel; ///< As learnt from the trials alone.
        bool is_deterministic = false;
        double deviation_factor = 1; ///< Multiplies the deviations in the expected improvement.

        /// The regret of an infinite loss. The usual one suits choosing; predicting bad configurations needs more.
        double largest_regret = 0.7;
        bool uses_prior_mean = true; ///< Rules of thumb help to choose, but bias a prediction.
        TransferOptions options{};
    };

    /// One of the trials must have worked. The transfer prior and the encoding must outlive the model.
    TransferModel(Setting setting, std::span<const Trial> trials, std::span<const Pending> pending = {});

    /// The chance, given the results, that the source problems say anything about this problem.
    double trust() const { return m_trust; }

    /// Without the noise of a measurement.
    std::vector<models::Normal> regrets(std::span<const problems::Configuration> configurations) const;

    /// Infinite for a regret that no loss reaches.
    double cost_at(double regret) const;
    double regret_at(double cost) const;

    std::vector<double> acquisition_values(std::span<const problems::Configuration> configurations,
                                           const models::Points& points) const override;

private:
    /// The prior of one hypothesis about the weights.
    struct WeightPrior {
        double chance = 0;
        double common_weight = 0;    ///< On the sources' mean.
        double common_deviation = 0; ///< Of that weight.
        double single_deviation = 0; ///< Of the weight on each one's departure from the mean.
    };

    /// The design matrix of some configurations.
    struct Design {
        models::Points points;                       ///< Their encodings.
        std::vector<double> prior_means;             ///< In regret.
        std::vector<double> common;                  ///< The sources' mean regret.
        std::vector<std::vector<double>> departures; ///< For each configuration, each source's departure from that.
    };

    struct Fit {
        WeightPrior prior;
        double unit = 1; ///< The spread of the problem's own part. It is the unit of the process.
        double log_evidence = 0;
        models::Kernel kernel;
        std::optional<models::GaussianProcess> process;

        double expectation(const Design& design, std::size_t row) const;
        models::Points points(const Design& design, double level_deviation) const;
    };

    double regret_of(double loss) const;
    Design design(std::span<const problems::Configuration> configurations) const;
    Fit fit(const Design& seen, std::span<const double> regrets, const WeightPrior& prior) const;
    void add_pending(std::span<const Pending> pending);

    Setting m_setting;
    models::LossScale m_scale;
    std::vector<double> m_references; ///< For each source, its lowest loss among the trials.
    TriedValues m_tried;
    Fit m_fit;
    double m_trust = 1;
    double m_best = 0;
};

} // namespace lamarck::ga::guided
