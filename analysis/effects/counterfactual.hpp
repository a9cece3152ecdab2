#pragma once

#include "analysis/effects/sample.hpp"

namespace lamarck::analysis {

/// Computes how often each rule would hold had all trials given a parameter some level.
class Counterfactuals {
public:
    /// Evidence and sample must outlive it.
    Counterfactuals(const Evidence& evidence, const Sample& sample);

    /// The parameters whose being active depends on this one, sorted.
    const std::vector<problems::Slot>& dependents(problems::Slot slot) const { return m_dependents[slot]; }

    /// Whether changing the parameter can change the rule.
    bool affects(problems::Slot slot, const models::Rule& rule) const;

    /// By level and rule, over the rows in which the parameter has a level; 0 for the rules that it cannot change.
    /// A parameter that the change makes active takes the values of other trials in turn.
    std::vector<std::vector<double>> shares(problems::Slot slot, std::span<const models::Rule> rules) const;

private:
    /// The codes of the dependents after the change, by row of `rows` and then by dependent.
    std::vector<Code> dependent_codes(problems::Slot slot, problems::Gene gene,
                                      std::span<const std::uint32_t> rows) const;
    std::vector<double> shares_with_dependents(problems::Slot slot, std::size_t level,
                                               std::span<const models::Rule> rules) const;

    const Evidence& m_evidence;
    const Sample& m_sample;
    std::vector<std::vector<problems::Slot>> m_dependents;
    std::vector<std::vector<std::uint32_t>> m_free_rows; ///< By slot, those in which it has a level.
};

} // namespace lamarck::analysis
