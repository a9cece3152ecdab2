#pragma once

#include "knowledge/published/base.hpp"
#include "models/factors/grid_search.hpp"

namespace lamarck::knowledge::published {

struct Method {
    RatingRule rating;
    models::Training training;
    bool searches_grid = false; ///< Starting from `training`.
    bool uses_feedback = true;  ///< Other problems' partial profiles stay in the base.
    bool is_composed = false;   ///< Related problems that a neighbour represents are left out.
    ModelOptions options;

    bool operator==(const Method&) const = default;
};

struct Candidate {
    problems::Configuration configuration;
    double predicted = 0;
    std::optional<double> measured; ///< The problem's own rating.
    std::size_t raters = 0;         ///< The related problems for which it worked.

    double rating() const { return measured.value_or(predicted); }
};

struct Advice {
    struct RelatedProfile {
        std::string label;
        std::size_t ratings = 0;
        bool is_partial = false;
    };

    Candidate choice;               ///< The best by measurement where there is one, and by prediction elsewhere.
    std::vector<Candidate> leaders; ///< The few best by prediction.
    std::string rated;              ///< The text of the objective or of the rating's expression.
    std::optional<double> value;    ///< That of the choice. Nothing unless a trial of the problem gives the level.
    std::size_t probes = 0;         ///< The problem's working trials that a related problem has measured too.
    std::vector<RelatedProfile> base;
    models::Training training;
    double error = 0; ///< On the known ratings.
    std::optional<models::GridResult> grid;
    std::vector<std::string> notes; ///< What limits the advice, a sentence each.

    support::Json json(const problems::Space& space) const;
};

/// Chooses among the configurations that have worked for some problem, and never one that failed for the problem.
/// Equal evidence gives equal advice. Throws as gather_base does.
Advice advise(const Evidence& evidence, const Method& method);

/// Up to `count` configurations that the problem has not measured: its baseline, and a random draw from the base.
/// Throws as gather_base does, so that nothing is measured in vain.
std::vector<problems::Configuration> draw_probes(const Evidence& evidence, const Method& method, std::size_t count,
                                                 std::uint64_t seed);

} // namespace lamarck::knowledge::published
