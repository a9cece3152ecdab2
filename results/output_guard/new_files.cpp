#include "results/output_guard/new_files.hpp"

#include "results/output_guard/guard.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

#include <fmt/core.h>

namespace lamarck::results {
namespace fs = std::filesystem;

bool is_there_already(const NewFile& file)
{
    std::error_code ignored;
    return fs::is_regular_file(file.path, ignored) && fs::file_size(file.path, ignored) == file.content.size() &&
           support::read_file(file.path, file.content.size()) == file.content;
}

void guard_new_files(const std::vector<NewFile>& files, const std::vector<fs::path>& inputs)
{
    for (const NewFile& file : files) {
        if (!is_there_already(file)) {
            guard_output({"", file.path, OutputKind::problem},
                         {.databases = {"lamarck.db", file.path.parent_path() / "lamarck.db"}, .files = inputs});
        }
    }
}

void write_new_files(const std::vector<NewFile>& files, bool overwrites)
{
    std::error_code ignored;
    for (const NewFile& file : files) {
        // The program may be there from another starter.
        if (!overwrites && fs::exists(file.path, ignored) && (!is_there_already(file) || &file == &files.front())) {
            throw support::InputError(
                fmt::format("{}: exists already; choose another name, or replace it with --force", file.path.string()));
        }
    }
    for (const NewFile& file : files) {
        fs::create_directories(file.path.parent_path(), ignored);
        support::write_atomically(file.path, file.content);
        if (file.content.starts_with("#!")) {
            fs::permissions(file.path, fs::perms::owner_exec, fs::perm_options::add, ignored);
        }
    }
}

} // namespace lamarck::results
