#pragma once

#include "problems/outcome.hpp"
#include "support/formats/table.hpp"

/// Columns other than `status` by which a table says whether a row has worked: an exit code, a flag such as `correct`,
/// or a `state` that holds only words like `done` and `failed`.
namespace lamarck::results {

std::vector<std::size_t> verdict_columns(const support::Table& table);

/// For a cell of such a column. An empty one is no failure.
problems::Status verdict_of(std::string_view heading, const std::string& cell);

} // namespace lamarck::results
