#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lamarck::results {

struct NewFile {
    std::filesystem::path path;
    std::string content;
};

/// Writes all of them, or throws InputError before writing any if one exists and `overwrites` is false.
void write_new_files(const std::vector<NewFile>& files, bool overwrites);

/// Whether its path has just this content.
bool is_there_already(const NewFile& file);

/// Puts them through guard_output, for a command that reads `inputs` and names no database.
void guard_new_files(const std::vector<NewFile>& files, const std::vector<std::filesystem::path>& inputs = {});

} // namespace lamarck::results
