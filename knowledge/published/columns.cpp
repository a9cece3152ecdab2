#include "knowledge/published/columns.hpp"

namespace lamarck::knowledge::published {

std::vector<Columns::Place> Columns::place(const RelatedProblem& stored)
{
    const problems::Problem& theirs = stored.selection.problem;
    const problems::Assignment baseline =
        m_problem.baseline ? m_problem.space.searched(*m_problem.baseline) : problems::Assignment();
    problems::Assignment unsearched;
    for (const std::string& name : m_problem.space.parameter_names()) {
        if (!theirs.space.find_parameter(name)) {
            const problems::Value fixed = theirs.space.fixed().get(name);
            unsearched.set(name, fixed.is_none() ? baseline.get(name) : fixed);
        }
    }
    Places& matches = m_matches[theirs.definition.document.find("parameters")->dump() + unsearched.json().dump()];
    std::vector<Place> places;
    places.reserve(stored.readings.size());
    for (const results::Reading& reading : stored.readings) {
        const auto [match, is_new] = matches.try_emplace(reading.configuration.digest());
        if (is_new) {
            problems::Assignment values = theirs.space.searched(reading.configuration);
            values.set_all(unsearched);
            match->second = column_of(values);
        }
        places.push_back(match->second);
    }
    return places;
}

Columns::Place Columns::column_of(const problems::Assignment& values)
{
    auto configuration = m_problem.space.match(values).configuration;
    if (!configuration) {
        return std::nullopt;
    }
    const auto [column, is_new] =
        m_columns.try_emplace(configuration->digest(), static_cast<std::uint32_t>(m_configurations.size()));
    if (is_new) {
        m_configurations.push_back(std::move(*configuration));
    }
    return column->second;
}

} // namespace lamarck::knowledge::published
