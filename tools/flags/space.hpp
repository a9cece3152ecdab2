#pragma once

#include "tools/flags/project.hpp"

namespace lamarck::tools::flags {

/// The parts of a problem file that say what is searched.
struct SearchSpace {
    support::Json parameters = support::Json::object();
    support::Json baseline = support::Json::object();
    std::string flags;                               ///< The expression that joins the parameters into `{flags}`.
    support::Json derived = support::Json::object(); ///< What that and the stages need.
    support::Json::Array constraints;
    project::Words versions; ///< Of several compilers, which a program may print.
    bool varies_threads = false;

    /// The first value is the baseline's.
    void add(const std::string& name, support::Json::Array values);
};

/// A text in an expression.
std::string as_constant(std::string_view text);

/// The compiler, the optimisation level, and the knobs that suit the request and that each compiler takes. Gives the
/// build the variables that choose the compiler, if it needs any.
void add_compiler_flags(SearchSpace& space, const Request& request, Project& project, project::ScratchDir& bench,
                        search::Listener& listener);

/// With which the names of a compiler's knobs start. Empty for the baseline's.
std::string parameter_prefix(const Project& project, const project::Compiler& compiler);

/// Those that are installed, if the program allocates memory. Gives the run the variable that loads one.
void add_allocators(SearchSpace& space, Project& project, project::ScratchDir& bench);

/// Cores, threads per core and policy, as far as they make a difference on this machine. Gives `run` its placement.
void add_threads(SearchSpace& space, support::Json& run);

/// The kinds of huge pages that this machine gives only when asked.
void add_huge_pages(SearchSpace& space, support::Json& run);

} // namespace lamarck::tools::flags
