#pragma once

#include "results/tables/outline.hpp"
#include "results/tables/stated_table.hpp"

namespace lamarck::results {

/// The problem that a table implies. `stated` is null for a table of no known tool. Throws InputError.
Outline outline_of(const support::Table& table, const StatedLayout* stated, const ImportHints& hints);

} // namespace lamarck::results
