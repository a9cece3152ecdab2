#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// The values of a stage's `placement` and `huge_pages`. Parsers throw InputError that gives the remedy, without a
/// place.
namespace lamarck::problems {

enum class Policy {
    none,     ///< Threads are not bound.
    balanced, ///< Cores far apart; neighbouring threads are close.
    scatter,  ///< The same cores; neighbouring threads are far apart.
    compact,  ///< Cores close together; neighbouring threads are close.
};

enum class HugePages { off, transparent, reserved };

/// In the order of the enumeration.
const std::vector<std::string>& policy_names();

Policy parse_policy(std::string_view text);
HugePages parse_huge_pages(std::string_view text);

/// A number of cores or threads. Nothing for `all`.
std::optional<std::size_t> parse_count(std::string_view text);

std::size_t parse_node_count(std::string_view text);

/// The variables by which an OpenMP runtime decides how many threads run where.
const std::vector<std::string>& placement_variables();

} // namespace lamarck::problems
