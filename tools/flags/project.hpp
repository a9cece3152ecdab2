#pragma once

#include "tools/flags/request.hpp"
#include "tools/project/compiler.hpp"

namespace lamarck::tools::flags {

/// How the user's program is built and run, as trying it has shown.
struct Project {
    project::Compiler compiler;
    support::Json::Array copy; ///< Stages, as in a problem file.
    support::Json build;
    support::Json run;
    project::Words programs; ///< What the build makes that holds machine code.
    bool uses_openmp = false;
    bool uses_heap = false;
    bool links_with_flags = true;
    std::string later_level; ///< An -O with which the build overrides that among the flags; empty if there is none.

    /// The build calls them if it mentions `{compiler}`, and otherwise if it gets variables_for() one.
    std::vector<project::Compiler> rivals;
    project::Words inputs;                 ///< The lines that the run joins.
    bool do_inputs_collide = false;        ///< One overwrites a file of another's.
    std::optional<support::Json> training; ///< A stage before the build.

    /// The baseline's, and its rivals.
    std::vector<project::Compiler> compilers() const;
};

/// For source files, which are compiled where they lie. Throws InputError with a remedy.
Project inspect_sources(const Request& request, project::Protection protection, project::ScratchDir& bench,
                        search::Listener& listener);

/// For a build command, which runs in a copy of the tree. Throws InputError with a remedy, also if flags have no
/// effect.
Project inspect_build(const Request& request, const project::Protection& protection, project::ScratchDir& bench,
                      search::Listener& listener);

/// Gives the project its inputs, and the stage that runs one after the other.
void plan_inputs(Project& project, const project::Words& runs, const project::Words& arguments, const Request& request);

/// The stage with a user's line as its command: without a shell where it needs none.
support::Json with_line(support::Json stage, const std::string& line);

/// Runs each input in a folder where the program is built, to see whether they write the same files.
void note_collisions(Project& project, project::ScratchDir& bench, const std::filesystem::path& built);

/// An empty folder of the bench after these stages have filled it.
std::filesystem::path make_copy(project::ScratchDir& bench, const support::Json::Array& stages,
                                const std::string& name);

/// Notes what the programs in that folder call.
void note_calls(Project& project, const std::filesystem::path& built);

} // namespace lamarck::tools::flags
