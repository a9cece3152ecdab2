#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lamarck::evaluator {

/// Variables as `NAME=value`.
using Environment = std::vector<std::string>;

Environment current_environment();

/// This process's environment, changed so that programs print numbers with a decimal point.
Environment stage_environment();

/// Nothing if the variable is not set.
std::optional<std::string> get_variable(const Environment& environment, std::string_view name);

/// Nothing as the value removes the variable.
void set_variable(Environment& environment, std::string_view name, const std::optional<std::string>& value);

/// Removes those whose names begin with one of `starts`.
void remove_variables(Environment& environment, std::span<const std::string_view> starts);

/// The file that a shell with this environment would run for `name`. A name with a slash is returned as it is.
std::optional<std::string> find_program(const std::string& name, const Environment& environment);

} // namespace lamarck::evaluator
