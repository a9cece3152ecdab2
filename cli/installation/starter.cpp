#include "cli/installation/starter.hpp"

namespace lamarck::cli {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view k_source_name = "lamarck-starter.cpp";

constexpr std::string_view k_problem =
    R"json(// A problem for lamarck. It tunes the matrix product in lamarck-starter.cpp; put your own program in its place.
// `lamarck check --try` tests this file, and `lamarck tune` searches.
{
  "parameters": {
    "opt":     {"values": [1, 2, 3]},
    "unroll":  {"values": ["-fno-unroll-loops", "-funroll-loops"]},
    "order":   {"values": ["ijk", "ikj"]},
    "blocked": {"values": [false, true], "virtual": true},
    // Searched only where its condition holds. Elsewhere, an argument that mentions it is left out.
    "block":   {"range": [8, 128], "step": 8, "when": "blocked"}
  },
  "constraints": ["opt > 1 or unroll == '-fno-unroll-loops'"],

  // What you would use without tuning. It is measured first.
  "baseline": {"opt": 2, "unroll": "-fno-unroll-loops", "order": "ijk", "blocked": false},

  "objective": {"minimize": "time"},
  // A fast wrong answer must not win.
  "check": ["error < 1e-9"],

  // Each evaluation runs these in a folder of its own. The last one is measured.
  "stages": [
    {
      "name": "build",
      "run": ["c++", "-O{opt}", "{unroll}", "-DBLOCK={block}", "{problem_dir}/lamarck-starter.cpp", "-o", "program"],
      "produces": ["program"],
      "timeout": 120
    },
    {
      "name": "measure",
      "run": ["./program", "{order}"],
      "timeout": 20,
      "memory": "1G",
      "metrics": {"time": {"regex": "seconds: (\\S+)"}, "error": {"regex": "error: (\\S+)"}}
    }
  ]
}
)json";

constexpr std::string_view k_source =
    R"cpp(// A matrix product with a choice of loop order and block size, for lamarck's starter problem.
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

constexpr int n = 384;
#ifndef BLOCK
#define BLOCK n
#endif

static double a[n][n], b[n][n], c[n][n];

static int end(int start) { return start + BLOCK < n ? start + BLOCK : n; }

static void multiply_block(int k0, int j0, bool j_is_inner)
{
    for (int i = 0; i < n; ++i) {
        if (j_is_inner) {
            for (int k = k0; k < end(k0); ++k)
                for (int j = j0; j < end(j0); ++j) c[i][j] += a[i][k] * b[k][j];
        } else {
            for (int j = j0; j < end(j0); ++j)
                for (int k = k0; k < end(k0); ++k) c[i][j] += a[i][k] * b[k][j];
        }
    }
}

int main(int argc, char** argv)
{
    for (int i = 0; i < n; ++i)
        for (int j = 0; j < n; ++j) a[i][j] = i + 1, b[i][j] = j + 1;

    timespec start, stop;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int k0 = 0; k0 < n; k0 += BLOCK)
        for (int j0 = 0; j0 < n; j0 += BLOCK) multiply_block(k0, j0, argc > 1 && strcmp(argv[1], "ikj") == 0);
    clock_gettime(CLOCK_MONOTONIC, &stop);

    double error = 0;
    for (int i = 0; i < n; ++i)
        for (int j = 0; j < n; ++j) error += fabs(c[i][j] - 1.0 * n * (i + 1) * (j + 1));
    printf("seconds: %.6f\nerror: %g\n", (stop.tv_sec - start.tv_sec) + 1e-9 * (stop.tv_nsec - start.tv_nsec), error);
}
)cpp";

} // namespace

std::vector<results::NewFile> starter_files(const fs::path& problem)
{
    return {{problem, std::string(k_problem)}, {problem.parent_path() / k_source_name, std::string(k_source)}};
}

} // namespace lamarck::cli
