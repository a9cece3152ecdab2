#pragma once

#include "ga/tuner.hpp"

#include <functional>

/// Generated problems with known optima, and a search of them that needs no process.
namespace lamarck::testing {

struct Landscape {
    problems::Problem problem;

    /// At least 1, which is the optimum. Infinite where the configuration fails.
    std::function<double(const problems::Assignment&)> cost;

    double cost_of(const problems::Configuration& configuration) const
    {
        return cost(problem.space.searched(configuration));
    }
};

/// `parameters` are the members of the problem file's object of that name.
problems::Problem problem_of(const std::string& parameters);

/// 200 switches. Ten of them matter, alone and in pairs.
Landscape switches(std::uint64_t seed);

/// Eight ordered parameters, each coupled to its neighbour, and an unordered one.
Landscape valley(std::uint64_t seed);

/// Two tile sizes from ranges of tens of millions, active under one of four schemes, and some switches.
Landscape tiles(std::uint64_t seed);

/// Four coupled reals, two of them on a logarithmic scale.
Landscape reals(std::uint64_t seed);

struct Conditions {
    ga::Settings settings;
    std::size_t budget = 100;
    std::size_t jobs = 1; ///< Asks in flight. The oldest is told first.
    bool may_repeat = true;

    /// Turns a true cost into what the search is told. Without it, that is the cost or a failure.
    std::function<void(double cost, ga::Result& result)> distort;
};

struct SearchTrace {
    std::vector<ga::Ask> asks;
    std::vector<double> costs; ///< The true one of each ask.
    double score = 0;          ///< The percentage of the optimum's performance that the winner truly has.
};

SearchTrace run_search(const Landscape& landscape, const Conditions& conditions);

/// Over the seeds from 1 to `seeds`, each of which makes a landscape and drives the search.
double mean_score(const std::function<Landscape(std::uint64_t)>& make, Conditions conditions, std::uint64_t seeds);

} // namespace lamarck::testing
