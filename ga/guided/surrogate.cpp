#include "ga/guided/surrogate.hpp"

#include <algorithm>

namespace lamarck::ga::guided {
namespace {

constexpr std::size_t k_fewest_trials = 3;
constexpr double k_steps_per_result = 2;
constexpr double k_trials_to_halve_steps = 40;
constexpr double k_most_steps_due = 40;

/// The steps before one proposal, times the number of trials, stay within this. One step is always allowed.
constexpr std::size_t k_effort = 400;

} // namespace

Surrogate::Surrogate(const Context& context)
    : m_is_deterministic(context.is_deterministic), m_encoding(context.space), m_evidence(context.history),
      m_learner(m_encoding.prior(context.is_deterministic))
{
}

void Surrogate::learn(TrialId trial, std::size_t population, const problems::Configuration& asked, const Result& result)
{
    m_posterior.reset();
    m_evidence.add({trial, population, asked, result.inherited, m_encoding.point_of(asked)}, result);
    // One more result among many changes the kernel little, and steps get dearer.
    const double steps = k_steps_per_result / (1 + static_cast<double>(trials().size()) / k_trials_to_halve_steps);
    m_steps_due = std::min(m_steps_due + steps, k_most_steps_due);
}

bool Surrogate::is_ready() const
{
    return trials().size() >= k_fewest_trials &&
           std::any_of(trials().begin(), trials().end(), [](const Trial& trial) { return trial.is_ok(); });
}

void Surrogate::train()
{
    for (std::size_t left = std::max<std::size_t>(k_effort / trials().size(), 1); left > 0 && m_steps_due >= 1;
         --left) {
        m_learner.step(posterior().process().likelihood_gradient());
        m_posterior.reset();
        m_steps_due -= 1;
    }
}

const Posterior& Surrogate::posterior() const
{
    if (!m_posterior) {
        m_posterior.emplace(m_encoding, trials(), m_learner.kernel(), m_is_deterministic);
    }
    return *m_posterior;
}

} // namespace lamarck::ga::guided
