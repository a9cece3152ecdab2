#pragma once

#include "search/request.hpp"

namespace lamarck::tools::diagnose {

struct Request {
    search::SearchRequest search;      ///< With the user's problem.
    std::vector<std::string> settings; ///< They change the baseline, as for choose_configuration().
    std::vector<std::filesystem::path> rule_files;
    std::vector<std::filesystem::path> metric_files;
    std::vector<std::string> events;   ///< Further counters, each as `EVENT` or `METRIC=EVENT`.
    std::filesystem::path tree;        ///< What the build may need; by default the problem's folder.
    std::vector<std::string> excluded; ///< Patterns for paths or names in the tree.
    bool is_unconfined = false;        ///< The kernel is not asked to protect the tree.
};

} // namespace lamarck::tools::diagnose
