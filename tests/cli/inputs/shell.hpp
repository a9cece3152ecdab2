#pragma once

#include "tests/cli/program.hpp"

/// For tests that act between searches as a user at a shell does.
namespace lamarck::testing {

/// Runs a script in the scratch folder, with the program as `lamarck`. Gives its output without the last line feed.
/// Throws if it fails.
std::string shell(const Scratch& scratch, const std::string& script);

/// Writes p.json, in which `n` takes the values 1 to 3 and the last stage prints its time as `t=...`.
/// `build` are the stages before the last, and `run` the keys of that one.
void write_timed_problem(const Scratch& scratch, const std::string& build, const std::string& run,
                         const std::string& more = R"("deterministic": true)");

/// The time of each trial of the latest revision, in the order of `n`, as "1 2 3". A failure gives its status.
std::string times(const Scratch& scratch, const std::string& options = "");

} // namespace lamarck::testing
