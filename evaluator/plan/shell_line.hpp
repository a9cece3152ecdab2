#pragma once

#include "problems/values/template.hpp"

#include <string>
#include <utility>
#include <vector>

namespace lamarck::evaluator {

struct ShellLine {
    std::string script;
    std::vector<std::pair<std::string, std::string>> variables; ///< To be set for it.
    bool has_pipe = false;

    /// The shell and what it gets. The line fails if a command in one of its pipes crashes, or if one in its last pipe
    /// fails, other than by SIGPIPE.
    std::vector<std::string> arguments() const;
};

/// Fills in a line for `/bin/sh` so that each value stays text, inside or outside the line's own quotes.
/// A value that needs no quoting is written in place. Any other travels in a variable, so that the shell never
/// parses it. A word that mentions a name without a value is left out; in a here-document, the line is.
/// Throws InputError for a value that could end a here-document in which variables are not expanded.
ShellLine render_shell_line(const problems::Template& line, const problems::Assignment& values);

} // namespace lamarck::evaluator
