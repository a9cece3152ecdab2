#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lamarck::tools::predict {

/// Which columns of tables, or metrics of a database, mean what. An empty name leaves it open.
struct Columns {
    std::string kernel;
    std::string platform;
    std::string time;
    std::string power;
    std::optional<std::vector<std::string>> keys; ///< They tell the cases of a kernel apart.
    std::vector<std::string> ignored;
};

/// What is known before the measurements are read.
struct Expectation {
    Columns given;                      ///< By the user, so they must exist.
    Columns usual;                      ///< Those that a model was learnt from. They count where they exist.
    std::vector<std::string> counters;  ///< That model's. They are never taken for keys.
    std::vector<std::string> platforms; ///< As the user named them, the source first.
};

} // namespace lamarck::tools::predict
