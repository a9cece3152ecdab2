#pragma once

#include "ga/guided/acquisition_function.hpp"
#include "ga/guided/encoding.hpp"
#include "ga/guided/evidence.hpp"
#include "ga/strategy/transfer_prior.hpp"
#include "models/loss.hpp"

/// How the guided search uses what related problems have measured.
namespace lamarck::ga::guided {

/// A model of a problem from a few of its results: a blend of its relatives' losses with unknown weights, plus a
/// Gaussian process for what is its own. The weights start at the relatives' shares, and follow the results wherever
/// those lead, to zero and below.
///
/// It speaks in regrets: losses against the best result so far, flattened towards the bad end, where they matter little
/// and vary most. As a judge it gives the expected improvement.
class TransferModel : public AcquisitionFunction {
public:
    struct Setting {
        const TransferPrior& transfer_prior;
        const Encoding& encoding;
        models::Kernel kernel; ///< As learnt from the trials alone.
        bool is_deterministic = false;
        double doubt = 1; ///< As a judge it takes its deviations to be this many times larger.

        /// The regret of an infinite loss. The usual one suits choosing; predicting bad configurations needs more.
        double largest_regret = 0.7;
        bool uses_prior_mean = true; ///< Rules of thumb help to choose, but bias a prediction.
        TransferOptions options{};
    };

    /// One of the trials must have worked. Transfer prior and encoding must outlive the forecast.
    TransferModel(Setting setting, std::span<const Trial> trials, std::span<const Pending> pending = {});

    /// The chance, given the results, that the relatives say anything about this problem.
    double trust() const { return m_trust; }

    /// Without the noise of a measurement.
    std::vector<models::Normal> regrets(std::span<const problems::Configuration> configurations) const;

    /// Infinite for a regret that no loss reaches.
    double cost_at(double regret) const;
    double regret_at(double cost) const;

    std::vector<double> acquisition_values(std::span<const problems::Configuration> configurations,
                                           const models::Points& points) const override;

private:
    /// A belief about the weights, before any result.
    struct Belief {
        double chance = 0;
        double common_weight = 0;    ///< On the relatives' mean.
        double common_deviation = 0; ///< Of that weight.
        double single_deviation = 0; ///< Of the weight on each one's departure from the mean.
    };

    /// Configurations, before any belief.
    struct Design {
        models::Points points;                    ///< Their encodings.
        std::vector<double> handicaps;            ///< In regret.
        std::vector<double> common;               ///< The relatives' mean regret.
        std::vector<std::vector<double>> singles; ///< For each configuration, the relatives' departures from that.
    };

    struct Fit {
        Belief belief;
        double unit = 1; ///< The spread of the problem's own part. The process counts in it.
        double evidence = 0;
        models::Kernel kernel;
        std::optional<models::GaussianProcess> process;

        double expectation(const Design& design, std::size_t row) const;
        models::Points points(const Design& design, double level_deviation) const;
    };

    double regret_of(double loss) const;
    Design design(std::span<const problems::Configuration> configurations) const;
    Fit fit(const Design& seen, std::span<const double> regrets, const Belief& belief) const;
    void await(std::span<const Pending> pending);

    Setting m_setting;
    models::LossScale m_scale;
    std::vector<double> m_references; ///< For each relative, its lowest loss among the trials.
    Fit m_fit;
    double m_trust = 1;
    double m_best = 0;
};

} // namespace lamarck::ga::guided
