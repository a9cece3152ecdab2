#pragma once

#include <set>
#include <string>

/// The files that lamarck itself keeps writing, which a stage may come across without depending on them.
namespace lamarck::problems {

/// The files that this process's output and error streams end up in, also by way of a program like `tee`.
const std::set<std::string>& own_logs();

/// From now on the side files of this absolute path count as our own, even while the database is not there.
void add_own_database(std::string path);

/// Whether it is such a log, a database of lamarck's or one of its side files, a report, or the default work folder.
/// It may read the start of the file.
bool is_own_file(const std::string& path);

} // namespace lamarck::problems
