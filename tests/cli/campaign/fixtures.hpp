#pragma once

#include "tests/cli/program.hpp"

namespace lamarck::testing {

/// Writes NAME.json, a deterministic problem with x from 1 to `size`, and NAME.sh, its stage. That adds "NAME X" to the
/// file `calls`, and runs `before` in the scratch folder. From the call whose number is in the file `.ccache/hang` (no
/// input there), it leaves its process number in `pids` and waits.
void write_counting_problem(const Scratch& scratch, const std::string& name, int size = 1000,
                            const std::string& before = "");

/// Starts lamarck, and returns once the stage hangs in that call.
std::unique_ptr<Program> start_until_call(const Scratch& scratch, const std::string& arguments, int call);

/// "a 3, b 2": the trials of each search.
std::string trials_by_search(const Scratch& scratch, const std::string& options = "");

/// Runs a shell script in the scratch folder, with `lamarck` on the PATH, and gives all that it printed.
/// `wrapper` goes before the shell.
std::string run_script(const Scratch& scratch, const std::string& body, Words wrapper = {});

} // namespace lamarck::testing
