#pragma once

#include "tests/cli/program.hpp"

/// Small real programs, and what `lamarck diagnose` makes of them.
namespace lamarck::testing {

enum class ProgramForm { faulty, sound };

/// Writes a file of programs/ and a problem.json that builds and runs it. The sound form has, in place of each line
/// that ends in a comment "sound: TEXT", that text. `launcher` starts the line that runs it.
void write_program(const Scratch& scratch, const std::string& program, ProgramForm form = ProgramForm::faulty,
                   const std::string& compiler = "gcc", const std::string& launcher = "");

/// The JSON of `lamarck diagnose problem.json`, which must succeed.
support::Json diagnose(const Scratch& scratch, const std::string& options = "--no-search");

std::vector<support::Json> findings_of(const support::Json& diagnosis, const std::string& rule);

/// The line of the file that has the comment "here".
std::string marked_line(const Scratch& scratch, const std::string& file);

/// A PATH on which perf fails as it does where it is forbidden.
std::string path_with_forbidden_perf(const Scratch& tools);

std::map<std::filesystem::path, std::string> contents_below(const std::filesystem::path& folder);

} // namespace lamarck::testing
