#pragma once

#include "results/selection.hpp"

namespace lamarck::results {

/// A trial, with no more than models and analyses need. Hundreds of thousands are read in a fraction of a second.
struct Reading {
    TrialKey trial{};
    SearchKey search{};
    problems::Configuration configuration; ///< With the generator's repairs.
    problems::Status status = problems::Status::ok;
    std::optional<double> cost; ///< Corrected for the drift of the machine.
    std::size_t samples = 0;
    std::optional<std::size_t> population; ///< Nothing for an imported one.
};

/// The selection's trials that its space still holds, oldest first.
std::vector<Reading> readings_of(const Reader& reader, const Selection& selection);

} // namespace lamarck::results
