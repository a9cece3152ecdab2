#pragma once

#include "results/storage/sqlite.hpp"

namespace lamarck::results {

/// Brings a database of an earlier schema to the present one, wholly or not at all.
void migrate(const Connection& connection);

} // namespace lamarck::results
