#pragma once

#include "results/tables/column_roles.hpp"

namespace lamarck::results {

bool is_numeric_column(const TableColumn& column);
bool seldom_repeats(const TableColumn& column);
bool is_switch(const TableColumn& column);

/// A counter of rows or a remark, judging by its name.
bool is_bookkeeping(const TableColumn& column);

struct ObjectiveChoice {
    std::vector<std::pair<std::size_t, problems::Direction>> objectives; ///< By column. One or two.
    std::string reason;
};

/// Among the columns that are open or metrics. `stated` are the names that the file gives. Throws InputError unless
/// there is exactly one reading, and then lists `command` with the option for each.
ObjectiveChoice choose_objectives(const support::Table& table, const std::vector<TableColumn>& columns,
                                  const std::vector<std::string>& stated, const std::string& command);

} // namespace lamarck::results
