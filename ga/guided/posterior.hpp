#pragma once

#include "ga/guided/encoding.hpp"
#include "ga/guided/training_set.hpp"
#include "models/warp.hpp"

namespace lamarck::ga::guided {

/// The Gaussian process fitted to the training set. Its values are scores: warped costs, of which lower is better. A
/// change of the training set invalidates it.
class Posterior {
public:
    /// A working trial, and what its score would be without noise.
    struct RankedTrial {
        const Trial* trial = nullptr;
        double estimate = 0;
    };

    /// At least one trial must have worked. The encoding, the trials and the options must outlive it.
    Posterior(const Encoding& encoding, const std::vector<Trial>& trials, const models::Kernel& kernel,
              bool is_deterministic, const SurrogateOptions& options);

    const Encoding& encoding() const { return m_encoding; }
    const models::Kernel& kernel() const { return m_kernel; }

    /// It models each score minus its `expectation`.
    const models::GaussianProcess& process() const { return m_process; }

    /// The prior mean: the score that a configuration is expected to have apart from this problem's results.
    double expectation(const problems::Configuration& configuration) const;

    /// Best first.
    const std::vector<RankedTrial>& ranking() const { return m_ranking; }

    /// The variance of one evaluation's score, where repeats have shown it.
    std::optional<double> measured_noise() const { return m_measured_noise; }

private:
    models::Observations observe() const;
    std::optional<double> measure_noise() const;
    void rank(bool is_deterministic);

    const Encoding& m_encoding;
    const std::vector<Trial>& m_trials;
    const SurrogateOptions& m_options;
    models::Kernel m_kernel;
    std::vector<double> m_costs; ///< For each trial: its cost, its lower bound, or infinity.
    models::Warp m_warp;
    models::GaussianProcess m_process;
    std::optional<double> m_measured_noise;
    std::vector<RankedTrial> m_ranking;
};

} // namespace lamarck::ga::guided
