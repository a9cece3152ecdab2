#pragma once

#include "ga/guided/encoding.hpp"
#include "ga/guided/evidence.hpp"
#include "models/warp.hpp"

namespace lamarck::ga::guided {

/// What the model makes of the evidence as it stands. It speaks in scores: warped costs, of which lower is better.
/// It is void once the evidence changes.
class Posterior {
public:
    /// A working trial, and what its score would be without noise.
    struct Standing {
        const Trial* trial = nullptr;
        double estimate = 0;
    };

    /// At least one trial must have worked. The encoding, the trials and the options must outlive it.
    Posterior(const Encoding& encoding, const std::vector<Trial>& trials, const models::Kernel& kernel,
              bool is_deterministic, const SurrogateOptions& options);

    const Encoding& encoding() const { return m_encoding; }
    const models::Kernel& kernel() const { return m_kernel; }

    /// Of how far the scores lie above `expectation`.
    const models::GaussianProcess& process() const { return m_process; }

    /// The prior mean: the score that a configuration is expected to have apart from this problem's results.
    double expectation(const problems::Configuration& configuration) const;

    /// Best first.
    const std::vector<Standing>& standings() const { return m_standings; }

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
    std::vector<Standing> m_standings;
};

} // namespace lamarck::ga::guided
