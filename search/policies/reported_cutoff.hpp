#pragma once

#include "search/study/study.hpp"

namespace lamarck::search {

struct ReportedCutoffOptions {
    double exact_factor = 1.2;     ///< A run of a deterministic problem cannot win at this multiple of the best time,
    double noisy_factor = 1.5;     ///< and any other at this.
    double overhead_factor = 2;    ///< The seconds beside the measured time may grow by this factor.
    std::size_t blind_cutoffs = 2; ///< So many evaluations are cut short before any has worked,
    double blind_share = 0.3;      ///< at this share of the cost budget,
    double least_share_left = 0.4; ///< while this share is left.
};

/// After how many seconds the caller of ask-tell may end a job's run. Nothing for the baseline and for repeats, if the
/// problem has no cutoff, and if the caller reports no seconds. Before the first result, it only keeps one run from
/// using up a cost budget.
std::optional<double> reported_cutoff(const Study& study, const problems::Problem& problem, const Job& job,
                                      const ReportedCutoffOptions& options = {});

} // namespace lamarck::search
