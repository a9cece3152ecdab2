#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lamarck::tools::predict {

/// The roles of a table's columns or a database's metrics. An empty name is inferred.
struct Columns {
    std::string kernel;
    std::string platform;
    std::string time;
    std::string power;
    std::optional<std::vector<std::string>> keys; ///< They tell the cases of a kernel apart.
    std::vector<std::string> ignored;
};

/// What is known before the measurements are read.
struct InputHints {
    Columns given;                      ///< Named by the user, so they must exist.
    Columns saved;                      ///< Those of a saved model. They are used where they exist.
    std::vector<std::string> counters;  ///< The saved model's. They are never taken for keys.
    std::vector<std::string> platforms; ///< As the user named them, the source first.
};

} // namespace lamarck::tools::predict
