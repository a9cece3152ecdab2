#pragma once

#include "analysis/findings/findings.hpp"
#include "support/random.hpp"

#include <functional>

/// Trials of generated problems, made by the real strategies and kept in memory.
namespace lamarck::testing {

/// Infinite where the configuration fails.
using CostOf = std::function<double(const problems::Assignment&)>;

struct SearchOptions {
    ga::StrategyKind strategy = ga::StrategyKind::random;
    std::size_t budget = 200;
    std::uint64_t seed = 1;
    double noise = 0; ///< The deviation of a cost's logarithm.
    std::size_t populations = 1;
};

class TrialHistory {
public:
    /// `parameters` are the members of the problem file's object of that name, and `rest` its further members.
    explicit TrialHistory(const std::string& parameters, const std::string& rest = "");

    /// Adds a search that knows nothing of the others.
    void search(const CostOf& cost_of, const SearchOptions& options);

    /// Adds a trial to an import, or to a search that had these fixed parameters.
    void add(const problems::Assignment& values, double cost, const problems::Assignment& fixed_parameters = {});

    const problems::Space& space() const { return m_problem.space; }
    analysis::Evidence evidence() const { return analysis::gather_evidence(space(), m_readings, m_searches); }
    analysis::Findings findings(std::uint64_t seed = 1) const;

private:
    void record(const problems::Configuration& configuration, double cost, std::optional<std::size_t> population);

    problems::Problem m_problem;
    std::vector<results::Search> m_searches;
    std::vector<results::Reading> m_readings;
};

/// `"p0": DOMAIN, "p1": DOMAIN, ...`.
std::string numbered_parameters(std::size_t count, const std::string& domain);

/// Reads `{"a": 1}`.
problems::Assignment values_of(std::string_view json);

} // namespace lamarck::testing
