#pragma once

#include "problems/space/size.hpp"
#include "results/exchange/import.hpp"

namespace lamarck::results {

struct ImportFileRequest {
    std::filesystem::path file;
    std::filesystem::path database;
    ImportRequest import{};
    std::filesystem::path output{}; ///< For a problem file. That of a T1 file has a default.
    bool overwrites = false;
};

/// What became of a file. It has a report, or a space, or neither if it is a cache without results so far.
struct ImportedFile {
    struct Space {
        problems::Problem problem;
        problems::SpaceSize size;
    };

    std::string format;
    std::vector<std::string> notes;
    std::optional<ImportReport> report;
    std::optional<Space> space;
    std::filesystem::path problem_file{}; ///< Empty if none was written.

    support::Json json() const;
};

/// Stores results, or turns a T1 file into a problem file. Throws InputError, and then changes nothing.
ImportedFile import_file(const ImportFileRequest& request);

} // namespace lamarck::results
