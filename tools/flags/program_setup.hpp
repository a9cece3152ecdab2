#pragma once

#include "tools/flags/request.hpp"
#include "tools/project/compiler.hpp"

namespace lamarck::tools::flags {

/// How the user's program is built and run, as trying it has shown.
struct ProgramSetup {
    project::Compiler compiler;
    support::Json::Array copy; ///< Stages, as in a problem file.
    support::Json build;
    support::Json run;
    project::Words programs; ///< The executables and shared libraries that the build writes.
    bool uses_openmp = false;
    bool uses_heap = false;
    bool links_with_flags = true;
    std::string later_level; ///< An -O with which the build overrides that among the flags; empty if there is none.

    /// The build selects one through `{compiler}` if it mentions that, and otherwise through variables_for().
    std::vector<project::Compiler> other_compilers;
    project::Words inputs;          ///< The command lines that `run` runs in turn.
    project::Words proxies;         ///< The arguments of each proxy, and last the real ones. Empty if there is none.
    bool do_inputs_collide = false; ///< Two inputs write the same file.
    std::optional<support::Json> training; ///< The stage before the build that records a profile.

    /// The baseline's compiler, then the others.
    std::vector<project::Compiler> compilers() const;
};

/// For source files, which are compiled where they lie. Throws InputError with a remedy.
ProgramSetup inspect_sources(const Request& request, project::Protection protection, project::ScratchDir& scratch,
                             search::Listener& listener);

/// For a build command, which runs in a copy of the tree. Throws InputError with a remedy, also if flags have no
/// effect.
ProgramSetup inspect_build(const Request& request, const project::Protection& protection, project::ScratchDir& scratch,
                           search::Listener& listener);

/// Sets `inputs` to each run with each of the arguments, `run` to the stage that runs them in turn, and `proxies`.
/// Throws InputError if the proxies' arguments cannot take the place of the real ones.
void plan_inputs(ProgramSetup& setup, const project::Words& runs, const project::Words& arguments,
                 const project::Words& proxy_arguments, const Request& request);

/// The stage with a user's line as its command: without a shell where it needs none.
support::Json with_line(support::Json stage, const std::string& line);

/// Runs each input in a folder where the program is built, to see whether they write the same files.
void note_collisions(ProgramSetup& setup, project::ScratchDir& scratch, const std::filesystem::path& built);

/// Runs the copy stages in a fresh scratch folder of that name, and returns the folder.
std::filesystem::path make_copy(project::ScratchDir& scratch, const support::Json::Array& stages,
                                const std::string& name);

/// Sets `uses_openmp` and `uses_heap` from the symbols of the programs in that folder.
void note_library_calls(ProgramSetup& setup, const std::filesystem::path& built);

} // namespace lamarck::tools::flags
