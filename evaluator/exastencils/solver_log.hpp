#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lamarck::evaluator {

/// What a generated solver printed.
struct SolverLog {
    /// One call of the solver. A program may make several.
    struct Solve {
        double start = 0;
        double last = 0;
        std::int64_t iterations = 0;

        double reduction() const { return start == 0 && last == 0 ? 0 : last / start; }
    };

    std::vector<Solve> solves;
    std::map<std::string, double> timers; ///< In seconds; `NAME at level N` is `NAME_N`.
};

SolverLog read_solver_log(std::string_view out);

/// The generated program exits with status 0 whether or not it converged. This says how the first solve that reached
/// neither the `reduction` nor the absolute `threshold` went wrong; nothing if all did. A solve does not count if the
/// next one starts from the same residual: the program has discarded its result, as for a time step that was too long.
std::optional<std::string> find_convergence_fault(const SolverLog& log, double reduction, double threshold);

} // namespace lamarck::evaluator
