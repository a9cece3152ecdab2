#include "ga/guided/surrogate.hpp"

#include <algorithm>

namespace lamarck::ga::guided {

Surrogate::Surrogate(const Context& context)
    : m_options(context.settings.guided.surrogate), m_is_deterministic(context.is_deterministic),
      m_encoding(context.space, context.baseline, context.settings.guided.encoding),
      m_training_set(context.history, m_options),
      m_learner(m_encoding.prior(context.is_deterministic), m_options.learner)
{
}

void Surrogate::learn(TrialId trial, std::size_t population, const problems::Configuration& asked, const Result& result)
{
    m_posterior.reset();
    m_training_set.add({trial, population, asked, result.inherited, m_encoding.point_of(asked)}, result);
    // One more result among many changes the kernel little, and steps get more expensive.
    const double steps =
        m_options.steps_per_result / (1 + static_cast<double>(trials().size()) / m_options.trials_to_halve_steps);
    m_steps_due = std::min(m_steps_due + steps, m_options.most_steps_due);
}

bool Surrogate::is_ready() const
{
    return trials().size() >= m_options.fewest_trials &&
           std::any_of(trials().begin(), trials().end(), [](const Trial& trial) { return trial.is_ok(); });
}

void Surrogate::train()
{
    for (std::size_t left = std::max<std::size_t>(m_options.effort / trials().size(), 1); left > 0 && m_steps_due >= 1;
         --left) {
        m_learner.step(posterior().process().likelihood_gradient());
        m_posterior.reset();
        m_steps_due -= 1;
    }
}

const Posterior& Surrogate::posterior() const
{
    if (!m_posterior) {
        m_posterior.emplace(m_encoding, trials(), m_learner.kernel(), m_is_deterministic, m_options);
    }
    return *m_posterior;
}

} // namespace lamarck::ga::guided
