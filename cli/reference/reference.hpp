#pragma once

#include "cli/parsing/parser.hpp"

/// What is made of the commands' own definitions, so that it cannot fall behind them.
namespace lamarck::cli {

/// lamarck(1), in roff.
std::string man_page(const Outline& program);

/// A script for bash. It does not need the package bash-completion.
std::string bash_completion(const Outline& program);

} // namespace lamarck::cli
