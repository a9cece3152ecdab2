#pragma once

#include "ga/strategy/settings.hpp"
#include "problems/fixing/fixed_parameters.hpp"
#include "problems/problem.hpp"
#include "support/formats/json_field.hpp"

#include <ctime>
#include <variant>

namespace lamarck::server {

/// Values to fix or to start from: a path within the folder of problems, or the values themselves.
using OrderedValues = std::variant<std::string, problems::FixedParameters>;

/// A search to start or to continue, as the API takes it. What is not given has the default of the command line.
struct SearchOrder {
    std::string problem;                 ///< A path within the folder of problems; empty if it resumes.
    std::optional<std::int64_t> resumes; ///< The number of a search.
    std::optional<OrderedValues> fix;
    std::optional<OrderedValues> start;
    std::vector<problems::Aspects> variants; ///< Choices among those of the file; all if empty.

    std::optional<std::int64_t> budget;
    std::optional<double> seconds;
    std::optional<std::time_t> until; ///< Absolute, so that waiting in the queue cannot move it by a day.
    std::optional<std::int64_t> jobs;
    std::optional<std::int64_t> seed;
    std::optional<std::int64_t> populations;
    std::optional<ga::StrategyKind> strategy;
    std::optional<ga::Topology> topology;

    /// Throws InputError.
    static SearchOrder from_json(const support::JsonField& object);
    support::Json json() const;

    /// Its settings other than files, as options of `lamarck tune` or `lamarck resume`.
    std::vector<std::string> options() const;
};

} // namespace lamarck::server
