#pragma once

#include "tools/diagnose/observation/runs.hpp"
#include "tools/diagnose/profile/metrics.hpp"
#include "tools/diagnose/rules/diagnosis.hpp"
#include "tools/fortran/sources.hpp"

namespace lamarck::tools::diagnose {

constexpr std::uint64_t k_max_source_bytes = 64U << 20U;

/// The sources of the observed program, under the names that the user knows them by.
struct ProgramText {
    std::filesystem::path root; ///< Where those names start.
    Code code;
    std::set<std::string> families; ///< Of the compilers that were called.

    std::vector<fortran::SourceText> fortran;
    std::vector<SourceState> states; ///< Of the Fortran files.
    std::vector<fortran::Rewrite> rewrites;
    std::optional<fortran::Sources> sources;
    std::vector<std::string> notes;
};

/// Reads the files that were compiled, and those that the `chains` name, whose paths it replaces by their names.
/// A file that cannot be understood gets a note.
ProgramText read_program_text(const WorkingCopy& copy, const Observation& seen, std::vector<LineChain>& chains);

} // namespace lamarck::tools::diagnose
