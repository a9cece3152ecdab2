#pragma once

#include "problems/exastencils/setup.hpp"
#include "problems/goal.hpp"
#include "problems/protocol.hpp"
#include "problems/space/space.hpp"
#include "problems/stage.hpp"
#include "support/formats/json.hpp"

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lamarck::problems {

/// How a problem differs from the others of its family: values by name, such as `dimension` and `2D`.
using Aspects = std::map<std::string, std::string>;

/// A problem file with everything that it extends merged in. It is what the database stores of a problem.
struct Definition {
    support::Json document;     ///< Has a `name`. Relative paths in it start at the file's folder.
    std::filesystem::path file; ///< Absolute.

    std::filesystem::path folder() const { return file.parent_path(); }
};

/// What is tuned and what is good: the part of a definition that needs no other file.
struct Problem {
    Definition definition;
    std::string name;
    std::string family;
    Aspects aspects;
    Space space;
    std::optional<Configuration> baseline;
    Goal goal;
    bool is_deterministic = false;
    bool reduces = false; ///< After the search, the winner's values that gain nothing are reset to the baseline.

    /// What the goal needs of a configuration's options: usually nothing, which saves working them out.
    Assignment goal_options(const Configuration& configuration) const
    {
        const Assignment all = goal.read_options.empty() ? Assignment() : space.options(configuration);
        Assignment read;
        for (const std::string& option : goal.read_options) {
            if (const Value value = all.get(option); !value.is_none()) {
                read.set(option, value);
            }
        }
        return read;
    }
};

/// How a configuration is evaluated: by stages, or by looking it up in a table. It may have neither.
struct Procedure {
    std::vector<Stage> stages; ///< The last one is measured.
    std::optional<ExaStencilsSetup> exastencils;
    std::optional<std::filesystem::path> table;
    Protocol protocol{};
};

} // namespace lamarck::problems
