#pragma once

#include "problems/problem.hpp"

#include <cstdint>
#include <filesystem>
#include <set>

/// Reading problem files. Each function throws InputError that names file, line, value and remedy.
namespace lamarck::problems {

constexpr std::uint64_t k_max_problem_bytes = 4U << 20U;
constexpr std::size_t k_max_extends_depth = 16;
constexpr std::size_t k_max_options = 2000;

struct LoadedFile {
    Definition definition;
    std::set<std::string> selectors; ///< The variants that choose an extended file. They are no options.
};

/// Reads a file and those that it extends, which for a selector that is not `chosen` are those of its first value.
/// If it has variants, the result is not yet a problem: see variants.hpp.
LoadedFile load_file(const std::filesystem::path& file, const Aspects& chosen = {});

/// The one problem of a file that `variant` leaves.
Definition load_definition(const std::filesystem::path& file, const Aspects& variant = {});

/// Opens no file, so it also works on a stored definition whose folder is gone.
Problem read_problem(Definition definition);

/// Opens the files that the problem names.
Procedure read_procedure(const Problem& problem);

} // namespace lamarck::problems
