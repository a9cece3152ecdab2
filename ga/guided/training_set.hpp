#pragma once

#include "ga/strategy/guided_options.hpp"
#include "ga/strategy/history.hpp"

#include <limits>
#include <span>

namespace lamarck::ga::guided {

/// A configuration and all that its evaluations have shown.
struct Trial {
    TrialId id = 0;
    std::size_t population = 0;
    problems::Configuration asked;
    problems::Configuration repaired; ///< With the generator's repairs. Children are bred from it.
    std::vector<float> point;         ///< Of `asked`.
    std::vector<double> costs;        ///< One for each evaluation; none once any of them did not work.
    std::optional<double> lower_bound;
    double cost = std::numeric_limits<double>::infinity(); ///< A robust mean of the costs.
    bool has_several_samples = false;                      ///< In one evaluation.
    double seconds = 0;                                    ///< Of its first evaluation; 0 if unknown.

    bool is_ok() const { return !costs.empty(); }
};

/// What a model is fitted to. A run that was cut short counts with its bound. A bound below the best cost would make
/// it look promising, so it then counts as a failure.
std::vector<double> costs_of(std::span<const Trial> trials);

/// A proposal whose result is still to come.
struct Pending {
    TrialId trial = 0;
    std::size_t population = 0;
    problems::Configuration configuration;
};

/// The trials that the model is fitted to. Their number is bounded, so that time and memory are too: a long search
/// keeps the best trials, the best of each population, the newest, and a sample of the others.
class TrainingSet {
public:
    /// Both arguments must outlive it.
    TrainingSet(const History& history, const SurrogateOptions& options) : m_history(history), m_options(options) {}

    /// Oldest first. Adding a result can change every position.
    const std::vector<Trial>& trials() const { return m_trials; }

    /// Takes a result that the history has recorded. `blank` names the trial, and is stored if it is new.
    void add(Trial blank, const Result& result);

private:
    std::vector<bool> indispensable() const;
    void thin_out();

    const History& m_history;
    const SurrogateOptions& m_options;
    std::vector<Trial> m_trials;
};

} // namespace lamarck::ga::guided
