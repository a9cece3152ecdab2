#pragma once

#include "lamarck/space.hpp"

namespace lamarck {
inline namespace v1 {

/// They mean what the options of `lamarck ask-tell` do.
struct SearchOptions {
    std::size_t budget = 100; ///< Asks, also those that repeat a configuration.
    std::uint64_t seed = 1;
    std::string strategy = "guided"; ///< Or "classic" or "random".
    std::size_t populations = 1;
    bool inherits = true; ///< From the problems of the same family in the database.

    /// It also ends once the seconds that it is told add up to this. Every result must then have seconds.
    std::optional<double> cost_budget = std::nullopt;
};

/// A configuration to measure.
struct Ask {
    std::uint64_t id = 0;
    Configuration config;

    /// After this many seconds the run cannot win. It may then be ended, and told with time_out().
    std::optional<double> cutoff = std::nullopt;
};

/// The search of `lamarck ask-tell`, with the caller measuring. One thread at a time may use it.
class Search {
public:
    /// Creates the database if need be, and is its only writer until it is destroyed. It builds on what is stored for
    /// the space's name. Throws InputError or Error.
    Search(const Space& space, const std::filesystem::path& database, const SearchOptions& options = {});

    /// One that was moved from can only be assigned to or destroyed.
    Search(Search&& other) noexcept;
    Search& operator=(Search&& other) noexcept;

    /// Stores why it ended. Asks that are still open are forgotten.
    ~Search();

    /// Several asks may be open, and be told in any order. It gives nothing if one of them must be told first.
    /// Nothing while none is open means the end: the budget is spent, the space is used up, or `lamarck stop` was run.
    std::optional<Ask> ask();

    /// Stores the result of an ask before it returns. The problem's checks may fail it, as does a NaN.
    /// Throws InputError, leaving the ask open, if the objective or a check needs a further metric.
    /// `seconds` are what the evaluation took, builds included.
    Trial tell(std::uint64_t id, const Metrics& metrics, const Configuration& repairs = {},
               std::optional<double> seconds = {});

    /// The same for a run that was ended early. The metrics are lower bounds.
    Trial time_out(std::uint64_t id, const Metrics& bounds, double seconds);

    /// The same for one that failed. Throws InputError if the status is `ok`.
    Trial fail(std::uint64_t id, Status status, const std::string& message = "", std::optional<double> seconds = {});

    /// The best of those that this search asked for; nothing if none worked.
    std::optional<Trial> best() const;

    /// What the program would have told the user so far, such as what is inherited. The library prints nothing.
    std::vector<std::string> notes() const;

private:
    struct State;

    std::unique_ptr<State> m_state;
};

} // namespace v1
} // namespace lamarck
