#pragma once

#include "ga/guided/posterior.hpp"
#include "ga/strategy/strategy.hpp"

namespace lamarck::ga::guided {

/// The model of all results. Taking a result is cheap; the work is done when the model is next used.
class Surrogate {
public:
    explicit Surrogate(const Context& context);

    const Encoding& encoding() const { return m_encoding; }
    const models::Kernel& kernel() const { return m_learner.kernel(); }
    const std::vector<Trial>& trials() const { return m_training_set.trials(); }

    void learn(TrialId trial, std::size_t population, const problems::Configuration& asked, const Result& result);

    /// True once there are a few results, and one of them worked. `train` and `posterior` require it.
    bool is_ready() const;

    /// Adapts the kernel to the results that have come since the last call, with a bounded effort.
    void train();

    /// Valid until the next call of `learn` or `train`. Asking for it changes nothing that a search does later.
    const Posterior& posterior() const;

private:
    const SurrogateOptions& m_options;
    bool m_is_deterministic;
    Encoding m_encoding;
    TrainingSet m_training_set;
    models::KernelLearner m_learner;
    double m_steps_due = 0;
    mutable std::optional<Posterior> m_posterior;
};

} // namespace lamarck::ga::guided
