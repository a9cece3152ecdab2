#define CATCH_CONFIG_RUNNER
#include "tests/harness/catch.hpp"

#include "evaluator/process/supervisor.hpp"

#include <cstdlib>

int main(int argc, char** argv) // NOLINT(bugprone-exception-escape): Catch2 reports what a test throws.
{
    lamarck::evaluator::serve_if_supervisor(argv[0]);
    // Tests that run in a user's allocation must not spread over it.
    ::unsetenv("SLURM_JOB_ID");
    return Catch::Session().run(argc, argv);
}
