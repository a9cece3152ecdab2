#pragma once

#include "problems/problem.hpp"

#include <cstdint>
#include <filesystem>

/// Reading problem files. Each function throws InputError that names file, line, value and remedy.
namespace lamarck::problems {

constexpr std::uint64_t k_max_problem_bytes = 4U << 20U;
constexpr std::size_t k_max_extends_depth = 16;
constexpr std::size_t k_max_options = 2000;

/// Reads a file and those that it extends. If it has variants, the result is not yet a problem: see variants.hpp.
Definition load_file(const std::filesystem::path& file);

/// The one problem of a file that `variant` leaves.
Definition load_definition(const std::filesystem::path& file, const Aspects& variant = {});

/// Opens no file, so it also works on a stored definition whose folder is gone.
Problem read_problem(Definition definition);

/// Opens the files that the problem names.
Procedure read_procedure(const Problem& problem);

} // namespace lamarck::problems
