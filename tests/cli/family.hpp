#pragma once

#include "tests/cli/program.hpp"

#include <cstdlib>

#include <fmt/core.h>

namespace lamarck::testing {

/// A problem that is replayed from a table. It is fastest at x = `best` and y = 2, and draws more power as y rises.
struct TableProblem {
    std::string name;
    int best = 1;
    double level = 1;
    std::string more;
    int failing = 0; ///< The value of x that fails.

    void write(const Scratch& scratch) const
    {
        std::string table = "x,y,status,time,power\n";
        for (int x = 1; x <= 8; ++x) {
            for (int y = 1; y <= 3; ++y) {
                const double time = level * (1 + 0.15 * std::abs(x - best) + 0.1 * std::abs(y - 2));
                table += fmt::format("{},{},{},{},{}\n", x, y, x == failing ? "run_failed" : "ok", time, 100 * y);
            }
        }
        scratch.write(name + ".csv", table);
        scratch.write(name + ".json", fmt::format(R"({{"family": "f", "table": "{}.csv", {} "parameters":
            {{"x": {{"range": [1, 8]}}, "y": [1, 2, 3]}}}})",
                                                  name, more));
    }

    void store(const Scratch& scratch, const std::string& options = "") const
    {
        write(scratch);
        succeed(scratch, fmt::format("import {0}.csv --problem {0}.json {1}", name, options));
    }
};

/// Three problems are fastest at a low x and two at a high one. Their times differ widely.
inline void store_family(const Scratch& scratch, const std::string& more = "", const std::string& options = "")
{
    for (const TableProblem& problem : {TableProblem{"a", 2, 1, more},
                                        {"b", 2, 1e3, more},
                                        {"c", 2, 1e-4, more},
                                        {"d", 7, 30, more},
                                        {"e", 7, 0.2, more}}) {
        problem.store(scratch, options);
    }
}

} // namespace lamarck::testing
