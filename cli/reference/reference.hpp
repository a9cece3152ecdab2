#pragma once

#include "cli/parsing/parser.hpp"

/// The man page and the completion are generated from the commands' definitions, so they stay up to date.
namespace lamarck::cli {

/// lamarck(1), in roff.
std::string man_page(const CommandSpec& program);

/// A script for bash. It does not need the package bash-completion.
std::string bash_completion(const CommandSpec& program);

} // namespace lamarck::cli
