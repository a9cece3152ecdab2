#pragma once

#include "problems/problem.hpp"

/// A problem file may spell out a secret. It is stored without it, and whatever runs a stored problem takes those
/// texts from the file again.
namespace lamarck::problems {

/// As `NAME=value`, for support::without_secrets: the literal values of each `env`, the fixed options that are named
/// as secrets, and the URLs.
std::vector<std::string> literal_variables(const support::Json& document);

/// Texts that hold a secret, of the problem or the environment, lose it and get " (redacted)" at their end.
/// The parameters stay as they are, since results are stored by their values.
support::Json redacted(support::Json document);

/// With its file's texts in place of the redacted ones. Throws InputError if the file no longer has them.
Definition unredacted(Definition definition);

} // namespace lamarck::problems
