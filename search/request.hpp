#pragma once

#include "results/records.hpp"

namespace lamarck::search {

struct SearchRequest {
    std::filesystem::path problem;
    std::filesystem::path database;
    std::filesystem::path work_dir; ///< The search makes a folder of its own below it.
    results::Plan plan;
    std::vector<std::filesystem::path> fix_files;       ///< They give the plan its fixed parameters.
    std::vector<std::filesystem::path> start_files;     ///< They give the plan its starts.
    std::vector<problems::Assignment> suggested_starts; ///< Likewise, as far as they fit the fixed parameters.
    problems::Aspects variant;                          ///< Of a problem file that has variants.
};

} // namespace lamarck::search
