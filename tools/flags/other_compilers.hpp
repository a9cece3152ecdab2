#pragma once

#include "tools/flags/project.hpp"

/// Other compilers than the baseline's.
namespace lamarck::tools::flags {

/// Gives the reason if the program cannot be built with that compiler.
using TryRival = std::function<std::optional<std::string>(const project::Compiler&)>;

/// Adds to the project those that the user has named after the first, or else those of other families that are
/// installed, as far as they pass the trial. Throws InputError if a named one does not.
void add_rivals(Project& project, const Request& request, project::ScratchDir& bench, search::Listener& listener,
                const TryRival& try_rival);

/// The variables that make a build call this compiler in place of its own.
std::vector<std::pair<std::string, std::string>> variables_for(const project::Compiler& compiler);

/// A build's template with `replacement` wherever it calls the compiler by this name; nothing if it does so nowhere.
std::optional<std::string> with_compiler(const std::string& line, const std::string& name,
                                         const std::string& replacement);

} // namespace lamarck::tools::flags
