#pragma once

#include "results/reader.hpp"

namespace lamarck::analysis {

/// Trials that failed alike: with one status in one stage, and with messages and first error lines that differ only in
/// their numbers.
struct Cause {
    problems::Status status{};
    std::string stage;
    std::string message;    ///< Of the first trial. A crash is called one.
    std::string error_line; ///< Likewise; empty if its log has none.
    std::vector<results::TrialKey> trials;
};

/// The commonest first.
std::vector<Cause> causes_of_failure(const results::Reader& reader, results::RevisionKey revision);

} // namespace lamarck::analysis
