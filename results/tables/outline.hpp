#pragma once

#include "problems/units.hpp"
#include "results/tables/space_inference.hpp"

namespace lamarck::results {

struct NamedObjective {
    problems::Direction direction = problems::Direction::minimize;
    std::string formula; ///< An expression; from the user also a column's name as it stands.
};

/// What the user says about a file of results, in place of what would be inferred.
struct ImportHints {
    std::string name;
    std::string family;
    std::map<std::string, std::string> aspects;
    std::vector<std::string> parameters; ///< All of them, or none.
    std::vector<std::string> metrics;
    std::vector<std::string> ignored;
    std::vector<NamedObjective> objectives;
    problems::Units units;
    std::string command = "lamarck import"; ///< As it was typed, for messages that offer it with another option.
};

/// The problem that is inferred from a file of results. Its space can still be widened.
struct Outline {
    SpaceInference inference;
    std::string name;
    std::string family;
    std::map<std::string, std::string> aspects;
    std::vector<std::string> metrics; ///< In the file's order.
    std::vector<std::string> ignored;
    problems::Units units;
    std::vector<NamedObjective> objectives;
    std::string reason; ///< For the objectives: "as the header marks it".

    /// Its definition has no file. Throws InputError that starts with `source`.
    problems::Problem problem(const std::string& source) const;
};

inline bool is_inferred(const problems::Definition& definition)
{
    return definition.file.empty();
}

/// The problem with the labels, units and objectives that the hints give.
problems::Problem with_hints(const problems::Problem& problem, const ImportHints& hints);

/// The position of the name that a user means: the same, or else one that differs only in case and spacing.
std::optional<std::size_t> find_name(const std::vector<std::string>& names, std::string_view meant);

/// The user's objectives as expressions over `names`. Throws InputError if they read another name.
std::vector<NamedObjective> resolve_objectives(std::vector<NamedObjective> objectives,
                                               const std::vector<std::string>& names, const std::string& source);

} // namespace lamarck::results
