#pragma once

#include "tools/flags/program_setup.hpp"

namespace lamarck::tools::flags {

/// The parts of a problem file that say what is searched.
struct SearchSpace {
    support::Json parameters = support::Json::object();
    support::Json baseline = support::Json::object();
    std::string flags;                               ///< The expression that joins the parameters into `{flags}`.
    support::Json derived = support::Json::object(); ///< The derived options that `flags` and the stages use.
    support::Json::Array constraints;
    project::Words versions; ///< Of the compilers, if there are several. A program may print its own.
    bool varies_threads = false;

    /// Adds a parameter if it has several values. The first is the baseline's.
    void add(const std::string& name, support::Json::Array values);
};

/// The text as a string literal of an expression.
std::string as_constant(std::string_view text);

/// The compiler, the optimisation level, and the flag groups that suit the request and that each compiler takes. Gives
/// the build the variables that choose the compiler, if it needs any.
void add_compiler_flags(SearchSpace& space, const Request& request, ProgramSetup& setup, project::ScratchDir& scratch,
                        search::Listener& listener);

/// The prefix of the parameters for a compiler's flags. Empty for the baseline's compiler.
std::string parameter_prefix(const ProgramSetup& setup, const project::Compiler& compiler);

/// The allocators that are installed, if the program allocates memory. Gives the run the variable that loads one.
void add_allocators(SearchSpace& space, ProgramSetup& setup, project::ScratchDir& scratch);

/// Cores, threads per core and policy, where they make a difference on this machine. Gives `run` its placement.
void add_threads(SearchSpace& space, support::Json& run);

/// The kinds of huge pages that this machine gives only when asked.
void add_huge_pages(SearchSpace& space, support::Json& run);

} // namespace lamarck::tools::flags
