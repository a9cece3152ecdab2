#pragma once

#include "results/reader.hpp"

/// Results go to the standard output, and everything else to the standard error stream.
namespace lamarck::cli {

/// Exactly these bytes. Throws Failure if they cannot be written.
void print_raw(std::string_view bytes);

/// Prints a line of text, with control characters made harmless.
void print(std::string_view line);
void print_json(const support::Json& json);

/// Prints a line on the error stream. It ignores write errors, which must not end a search.
void remark(std::string_view line);

/// Throws Failure if the output could not be written whole.
void flush_output();

/// Rows of cells in aligned columns, each line starting with `indent`.
void print_table(const std::vector<std::vector<std::string>>& rows, std::string_view indent = "");

/// A measurement in four digits.
std::string figure(double value);

/// "time 0.1234 s, power 130".
std::string describe(const problems::Metrics& metrics, const problems::Units& units = {});

/// "12 ok, 3 timeout".
std::string describe(const results::Tally& tally);

/// "build_failed in stage 'make': exit status 2", on one line.
std::string describe_failure(const problems::Outcome& outcome);

/// The end of a failed stage's output, indented; empty if there is none.
std::string quote_log(const problems::Outcome& outcome);

} // namespace lamarck::cli
