#pragma once

#include "problems/file/headings.hpp"
#include "results/tables/outline.hpp"
#include "support/formats/csv.hpp"

#include <set>

/// Which columns of a table are parameters, which are metrics, and which is the objective.
namespace lamarck::results {

enum class Role : std::uint8_t { open, parameter, metric, status, ignored };

struct TableColumn {
    problems::Heading heading;
    std::string name;                         ///< In the problem.
    std::set<std::string, std::less<>> cells; ///< The first different ones that are not empty.
    std::size_t filled = 0;                   ///< In how many rows those were found.
    std::size_t numbers = 0;                  ///< Among `cells`.
    std::size_t fractions = 0;
    Role role = Role::open;
};

struct TableRoles {
    std::vector<TableColumn> columns;
    std::vector<NamedObjective> objectives;
    std::string reason;
};

/// Throws InputError if the table has no rows, parameters or objective, or the hints name what it lacks.
TableRoles assign_roles(const support::CsvTable& table, const ImportHints& hints, const std::string& source);

} // namespace lamarck::results
