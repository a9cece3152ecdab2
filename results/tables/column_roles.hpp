#pragma once

#include "results/tables/outline.hpp"
#include "results/tables/stated_table.hpp"

/// Which columns of a table are parameters, which are metrics, and which is the objective.
namespace lamarck::results {

struct TableRoles {
    std::vector<TableColumn> columns;
    std::vector<NamedObjective> objectives;
    std::string reason;
};

/// `stated` is null for a table of no known tool. Throws InputError if the table has no rows or parameters, if it has
/// no objective or several readings of it, or if the hints name what it lacks.
TableRoles assign_roles(const support::Table& table, const StatedLayout* stated, const ImportHints& hints);

} // namespace lamarck::results
