#pragma once

#include "service/flags/compiler.hpp"
#include "service/flags/tree.hpp"

namespace lamarck::service::flags {

/// How the user's program is built and run, as trying it has shown.
struct Project {
    Compiler compiler;
    support::Json::Array copy; ///< Stages, as in a problem file.
    support::Json build;
    support::Json run;
    Words programs; ///< What the build makes that holds machine code.
    bool uses_openmp = false;
};

/// For source files, which are compiled where they lie. Throws InputError with a remedy.
Project survey_sources(const Request& request, Protection protection, Workbench& bench);

/// For a build command, which runs in a copy of the tree. Throws InputError with a remedy, also if flags have no
/// effect.
Project survey_build(const Request& request, const Protection& protection, Workbench& bench, Listener& listener);

/// The stage that runs a user's line: without a shell where it needs none.
support::Json run_stage_for(const std::string& line, const Request& request);

/// An empty folder of the bench after these stages have filled it.
std::filesystem::path make_copy(Workbench& bench, const support::Json::Array& stages, const std::string& name);

bool calls_openmp(const std::filesystem::path& program);

} // namespace lamarck::service::flags
