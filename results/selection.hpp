#pragma once

#include "results/reader.hpp"

namespace lamarck::results {

/// What the user said about which results are meant.
struct Selector {
    std::string problem;  ///< A name, or a problem file; may be empty where the database holds one problem.
    std::string platform; ///< Any part of it.
    std::optional<std::int64_t> revision;
    problems::Aspects variant; ///< Of the problem file; without one, aspects that only one problem has.
};

/// One revision, with the problem as its latest search defined it.
struct Selection {
    Revision revision;
    std::vector<Search> searches; ///< The latest first.
    problems::Problem problem;
    std::vector<Revision> others;               ///< Of the same name: other platforms, and earlier commands or inputs.
    problems::FixedParameters fixed_parameters; ///< Those that the problem's space has been narrowed to.
    std::shared_ptr<const problems::InputRecord> inputs; ///< The revision's.
};

/// Of several revisions that fit, takes the one tuned last, here before elsewhere, or else the one used last. Throws
/// InputError that lists the choices.
Selection select(const Reader& reader, const Selector& selector);

/// Leaves `others` empty, so its cost does not grow with the number of problems.
Selection select_revision(const Reader& reader, Revision revision);

/// With the space that this search's fixed parameters left, so that trials outside it count for nothing.
Selection narrowed_to_search(Selection selection, SearchKey search);

/// What the generator made of a trial: the configuration asked for, with those repairs that fall on it.
/// Nothing if the problem's space no longer holds it.
std::optional<problems::Configuration> configuration_of(const Trial& trial, const problems::Problem& problem);

/// The best of the searches' winners that the space still holds. Nothing if no trial works.
std::optional<Trial> best_trial(const Reader& reader, const Selection& selection);

} // namespace lamarck::results
