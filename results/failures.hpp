#pragma once

#include "results/reader.hpp"

namespace lamarck::results {

/// Why a trial failed. The texts last only for the call that gets them.
struct FailedTrial {
    TrialKey trial{};
    problems::Status status{};
    std::string_view stage;
    std::string_view message;
    std::string_view log;
};

/// Oldest first.
void each_failure(const Reader& reader, RevisionKey revision, const std::function<void(const FailedTrial&)>& take);

} // namespace lamarck::results
