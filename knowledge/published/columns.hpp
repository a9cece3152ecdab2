#pragma once

#include "knowledge/family.hpp"

#include <unordered_map>

namespace lamarck::knowledge::published {

/// Numbers the configurations of one problem as the trials of its family fall on them.
class Columns {
public:
    using Place = std::optional<std::uint32_t>;

    /// The problem must outlive this.
    explicit Columns(const problems::Problem& problem) : m_problem(problem) {}

    /// The column of each reading; nothing where its values make no valid configuration of the problem.
    std::vector<Place> place(const RelatedProblem& stored);

    const std::vector<problems::Configuration>& configurations() const { return m_configurations; }

private:
    using Places = std::unordered_map<support::Digest, Place, support::DigestHash>;

    Place column_of(const problems::Assignment& values);

    const problems::Problem& m_problem;
    std::vector<problems::Configuration> m_configurations;
    Places m_columns;

    /// By the text that defines a problem's parameters. Related problems mostly share it, and are then matched only
    /// once.
    std::map<std::string, Places> m_matches;
};

} // namespace lamarck::knowledge::published
