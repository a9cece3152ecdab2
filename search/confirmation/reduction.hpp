#pragma once

#include "search/confirmation/confirmation.hpp"

/// Leaving only the settings that matter. Each function gives the trial that the winner has become.
namespace lamarck::search {

/// Returns those parameters to the baseline that change neither the build nor the run. That takes builds but no runs,
/// and so is free of noise. It leaves `reserve` trials of the budget.
results::TrialKey drop_idle_settings(const Confirmation& confirmation, results::TrialKey winner, std::size_t reserve);

/// Also returns those whose loss is within `noise`, the relative spread of runs.
results::TrialKey drop_useless_settings(const Confirmation& confirmation, results::TrialKey winner, double noise);

} // namespace lamarck::search
