#pragma once

#include "analysis/relevance/relevance.hpp"

#include <filesystem>

/// `.relevance` files: the line `#relevance`, and then lines such as `9: l3tmp_smoother: "RBGS"`.
namespace lamarck::analysis {

constexpr std::uint64_t k_max_relevance_bytes = 1U << 20U;

/// Values are written as in JSON, so they keep their type.
std::string relevance_text(const Relevance& relevance);

/// Takes bare words as texts, and skips blank lines and comments. The number of classes is three, or more if the points
/// call for it. `source` names the text in messages. Throws InputError that names line, value and remedy.
Relevance parse_relevance(std::string_view text, const std::string& source);

/// Throws like parse_relevance, and if the file cannot be read.
Relevance read_relevance(const std::filesystem::path& file);

} // namespace lamarck::analysis
