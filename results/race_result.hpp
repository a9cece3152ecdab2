#pragma once

#include "models/inference.hpp"
#include "support/formats/json.hpp"

namespace lamarck::results {

enum class TrialKey : std::int64_t;

/// The result of measuring some configurations against each other on fresh runs.
struct RaceResult {
    static constexpr double k_confidence = 0.95;

    struct Candidate {
        std::optional<TrialKey> trial;
        std::vector<double> costs; ///< One for each run.
        bool has_failed = false;

        /// Over the reference. Nothing for the reference itself, and where costs have no common sign.
        std::optional<models::Interval> speedup;
        bool beats_reference = false; ///< Significantly.
        bool is_tied = false;         ///< It cannot be told apart from the winner.
    };

    /// How many times better the winner is than itself with one parameter as in the baseline.
    struct Contribution {
        std::string parameter;
        models::Interval gain;
    };

    std::vector<Candidate> candidates;
    std::optional<std::size_t> reference;
    std::optional<std::size_t> winner; ///< Nothing if all failed.
    std::vector<Contribution> contributions;

    /// As it is stored.
    support::Json json() const;
    static RaceResult from_json(const support::Json& json);
};

support::Json interval_to_json(const models::Interval& interval);

} // namespace lamarck::results
