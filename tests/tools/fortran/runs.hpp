#pragma once

#include "tools/fortran/sources.hpp"

#include <optional>
#include <string>
#include <vector>

namespace lamarck::testing {

using Files = std::vector<tools::fortran::SourceText>;

/// Compiles the files in their order and runs the program, with MPI on two ranks. Gives its output and the files that
/// it wrote. Fails the test if either step fails.
std::string run_fortran(const Files& files, const std::string& flags, bool needs_mpi = false);

/// The names of the rewrites that are possible, of one kind or of all.
std::vector<std::string> possible(const tools::fortran::Sources& sources,
                                  std::optional<tools::fortran::RewriteKind> kind = std::nullopt);

/// "accepted", or the refusal, of the first rewrite of a kind.
std::string decision(const Files& files, tools::fortran::RewriteKind kind);

/// All the files, changed or not, after these rewrites.
Files after(Files files, const tools::fortran::Sources& sources, const std::vector<std::string>& names);

} // namespace lamarck::testing
