#pragma once

#include "tools/flags/program_setup.hpp"

/// The compilers that are searched beside the baseline's.
namespace lamarck::tools::flags {

/// Gives the reason if the program cannot be built with that compiler.
using TryCompiler = std::function<std::optional<std::string>(const project::Compiler&)>;

/// Adds the compilers that the user has named after the first, or else the installed ones of other families, if they
/// can build the program. Throws InputError if a named one cannot.
void add_other_compilers(ProgramSetup& setup, const Request& request, project::ScratchDir& scratch,
                         search::Listener& listener, const TryCompiler& try_compiler);

/// The variables that make a build call this compiler in place of its own.
std::vector<std::pair<std::string, std::string>> variables_for(const project::Compiler& compiler);

/// A build's template with `replacement` wherever it calls the compiler by this name; nothing if it does so nowhere.
std::optional<std::string> with_compiler(const std::string& line, const std::string& name,
                                         const std::string& replacement);

} // namespace lamarck::tools::flags
