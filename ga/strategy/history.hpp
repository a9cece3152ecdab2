#pragma once

#include "problems/space/configuration.hpp"

#include <optional>
#include <unordered_map>
#include <vector>

namespace lamarck::ga {

/// Counts a search's configurations from zero, in the order in which they became known.
using TrialId = std::uint32_t;

/// What one evaluation tells the search. Lower costs are better, and they can have either sign.
struct Result {
    std::vector<double> costs;         ///< One for each sample; none if it failed or was cut short.
    std::optional<double> lower_bound; ///< Of a run that was cut short.
    problems::Configuration inherited; ///< What was asked for, with the generator's repairs.
    std::vector<double> second_costs;  ///< Under the second objective, if there is one.
    double seconds = 0;                ///< What the evaluation took, builds included; 0 if that is unknown.

    bool is_ok() const { return !costs.empty(); }

    /// Multiplies the first objective's costs, and the bound.
    void scale(double factor);
};

/// The cache that all populations share: what was asked for, and what came of it.
/// It keeps digests instead of configurations, so it stays small however wide the space is.
class History {
public:
    enum class State : std::uint8_t { pending, ok, failed };

    struct Record {
        double mean = 0;              ///< Of the first evaluation's costs.
        double median = 0;            ///< Likewise.
        State state = State::pending; ///< A failed repeat fails the trial.
        bool is_foreign = false;      ///< Measured by another search and never asked for by this one.
    };

    /// Also finds a trial by the configuration that its repairs led to.
    std::optional<TrialId> find(const problems::Configuration& configuration) const;
    bool knows(const problems::Configuration& configuration) const { return find(configuration).has_value(); }

    const Record& operator[](TrialId trial) const { return m_records[trial]; }
    std::size_t size() const { return m_records.size(); }

    /// The id that the next new configuration gets.
    TrialId next_id() const { return static_cast<TrialId>(m_records.size()); }

    /// The trial's configuration `asked`, with the generator's repairs.
    const problems::Configuration& repaired(TrialId trial, const problems::Configuration& asked) const;

    /// The working trial with the lowest median that is not foreign. The earlier one wins a tie.
    std::optional<TrialId> best() const { return m_best; }

    /// Starts a trial, even for a configuration that repairs have led to.
    TrialId add(const problems::Configuration& configuration, bool is_foreign);
    void make_own(TrialId trial);
    void record(TrialId trial, const problems::Configuration& asked, const Result& result);

private:
    void consider(TrialId trial);

    std::vector<Record> m_records;
    /// By half of the digest. Among a million trials, two share it with a chance of 3 in 100 million.
    std::unordered_map<std::uint64_t, TrialId> m_ids;
    std::unordered_map<TrialId, problems::Configuration> m_repaired; ///< Only where repairs changed something.
    std::optional<TrialId> m_best;
};

} // namespace lamarck::ga
