#pragma once

#include "results/reader.hpp"
#include "search/executors/executor.hpp"

namespace lamarck::search {

struct Finalist {
    results::TrialKey trial{};
    problems::Configuration configuration;
};

/// How the phases after the search proper get their measurements.
/// Each call throws if the search is broken off.
class Measurer {
public:
    virtual ~Measurer() = default;

    /// Runs a trial once more and stores that. Gives the cost, or nothing if it failed.
    virtual std::optional<double> run_again(const Finalist& finalist) = 0;

    /// Runs a configuration once, and stores nothing. Gives the cost, or nothing if it failed.
    virtual std::optional<double> run_unstored(const problems::Configuration& configuration) = 0;

    /// Makes a trial of a configuration that has none. Nothing if the budget is spent.
    virtual std::optional<results::TrialKey> add_trial(const problems::Configuration& configuration) = 0;

    /// Builds them side by side, without running or storing. Nothing for one that fails, or where there is no build.
    using Identities = std::vector<std::optional<support::Digest>>;
    virtual Identities identify(const std::vector<problems::Configuration>& configurations) = 0;

    /// Sees to it that their further runs use builds from one state of the files, also where a change to those would go
    /// unnoticed. There must be at least one.
    virtual void build_alike(const std::vector<problems::Configuration>& configurations) = 0;

    /// The time limit has passed.
    virtual bool is_late() const = 0;
};

/// What those phases work with, all of which must outlive them.
struct Confirmation {
    const results::Reader& reader;
    const results::Search& search;
    const problems::Problem& problem;
    const problems::Protocol& protocol;
    Measurer& measurer;
    const problems::Space& space; ///< What the search's fixed parameters leave of the problem's.
    double correction = 1;        ///< What turns a cost that is measured now into a ranked one.
};

} // namespace lamarck::search
