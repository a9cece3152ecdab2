#pragma once

#include "tools/diagnose/diagnose.hpp"
#include "tools/fortran/sources.hpp"
#include "tools/project/scratch_dir.hpp"

/// The rewrites of a diagnosis as files.
namespace lamarck::tools::diagnose {

using fortran::SourceText;

/// Keeps the files in a diagnosis's folder, where the functions below find them.
void store_sources(const std::vector<SourceText>& files, const std::filesystem::path& folder);

/// The stored files that these rewrites change. Throws InputError for a rewrite that is unknown or declined.
std::vector<SourceText> rewritten_sources(const std::filesystem::path& folder,
                                          const std::vector<std::string>& rewrites);

/// Writes them below `output`, under their names.
void write_sources(const std::vector<SourceText>& files, const std::filesystem::path& output);

/// A unified diff from the stored files to the `changed` ones, for `patch -p1` and `git apply`.
std::string patch_for(const std::vector<SourceText>& changed, const std::filesystem::path& folder,
                      project::ScratchDir& scratch);

} // namespace lamarck::tools::diagnose
