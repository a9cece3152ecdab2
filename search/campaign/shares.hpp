#pragma once

#include "results/campaigns.hpp"

#include <span>

/// How the problems of a campaign divide its allowance.
namespace lamarck::search {

/// What one problem has had.
struct ProblemUsage {
    std::size_t trials = 0;
    double seconds = 0;
    bool is_due = true; ///< It is to have more.
};

/// The limits of one search, as totals.
struct Share {
    std::optional<std::size_t> budget;
    std::optional<double> seconds;
};

/// Brings those that are due to the same level, as far as what is left allows. So what one leaves unused goes to those
/// after it, and one that was interrupted gets the same share again. `now` is in seconds since 1970.
Share share_of(const results::Allowance& allowance, std::span<const ProblemUsage> accounts, std::size_t position,
               double now);

} // namespace lamarck::search
