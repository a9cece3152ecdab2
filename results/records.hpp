#pragma once

#include "ga/strategy/strategy.hpp"
#include "problems/fixing/fixed_parameters.hpp"
#include "problems/provenance.hpp"
#include "results/race_result.hpp"

/// What the database holds.
namespace lamarck::results {

enum class RevisionKey : std::int64_t {};
enum class SearchKey : std::int64_t {};
enum class TrialKey : std::int64_t {};

/// The number by which users know a revision, a search or a trial.
template <typename Key>
constexpr std::int64_t number_of(Key key)
{
    return static_cast<std::int64_t>(key);
}

/// A problem on a platform, in one state of its commands and inputs. Only its own results are comparable.
struct Revision {
    RevisionKey key{};
    std::string name;
    problems::Provenance provenance;
    std::string gap;   ///< Why its InputRecord may be incomplete. Empty if it is complete.
    std::string cause; ///< Why it began, where that was a change that its provenance does not show.
};

/// How a search uses the Slurm allocation that it finds itself in.
struct NodeUse {
    bool is_off = false;           ///< Stages run where lamarck does, as outside an allocation.
    std::size_t runs_per_node = 1; ///< Timed runs side by side, each on its share of the node's cores.
    bool spares_own_node = false;  ///< Nothing is evaluated on the node where lamarck itself runs.
    bool raises_jobs = true;       ///< The user has given no number of jobs, so there is at least one for each slot.
};

/// How a search is to run.
struct Plan {
    ga::Settings settings;
    std::optional<std::size_t> budget; ///< In trials, or for ask-tell in asks.
    std::optional<double> seconds;
    std::size_t jobs = 1;
    std::filesystem::path work_folder; ///< This search's own.
    bool retries_failures = false;     ///< Failures of earlier searches are forgotten.
    std::uint64_t cache_bytes = std::uint64_t{2} << 30U;
    problems::FixedParameters fixed_parameters;   ///< The values of --fix, by parameter or derived option.
    std::vector<problems::Assignment> starts;     ///< The values of each --start-from.
    bool starts_cold = false;                     ///< No warm start from its family.
    std::vector<std::filesystem::path> knowledge; ///< Further databases for the warm start. Absolute.
    bool only_probes = false;                     ///< Its best is neither reduced nor confirmed.
    bool skips_baseline = false;
    NodeUse nodes{};
    std::optional<double> cost_budget; ///< Of ask-tell: the seconds that its answers may report together.
    std::size_t proxy_trials = 0;      ///< What its proxies have taken of the budget.
    std::optional<double> last_start;  ///< No job starts once that many seconds are spent. It is not stored.

    bool seeks_winner() const { return !only_probes && !settings.sweep; }

    /// It is one of the turns that a problem and its proxies take before the search proper.
    bool is_turn() const { return only_probes && last_start; }
    support::Json json() const;
};

enum class SearchKind : std::uint8_t { tune, ask_tell, import };
enum class StopReason : std::uint8_t {
    budget,
    time,
    exhausted,
    nothing_new,
    swept, ///< Its sweep is complete.
    closed,
    interrupted,
    failing,
    baseline_failed,
    input_changed,
    disk_full,
    differing ///< Nearly all candidates differ from the baseline in their output.
};
enum class Purpose : std::uint8_t {
    first,
    identification, ///< A build without a run. It is never stored.
    reduction,      ///< The first of a trial that simplifies the winner.
    repeat,         ///< The strategy wanted more samples.
    drift, ///< The baseline again, to see whether the machine has changed. It is not part of the trial's summary.
    confirmation, ///< A fresh run of a finalist.
    remeasurement ///< Of a trial that ran while the machine changed its speed.
};

/// It came to its end by itself, and was neither stopped nor broken off.
constexpr bool is_complete(StopReason stop_reason)
{
    return stop_reason <= StopReason::closed;
}

const std::string& name_of(SearchKind kind);
const std::string& name_of(StopReason stop_reason);
const std::string& name_of(Purpose purpose);

struct Search {
    SearchKey key{};
    RevisionKey revision{};
    SearchKind kind = SearchKind::tune;
    problems::Definition definition;
    std::optional<std::string> knowledge; ///< The user's `.knowledge` file with its imports resolved.
    Plan plan;
    support::Json machine;
    support::Digest limits;
    std::string started; ///< In ISO 8601.
    double seconds = 0;
    std::optional<TrialKey> winner;
    std::optional<StopReason> stop_reason; ///< Nothing while it runs, and after it was killed or met an error.
    std::optional<RaceResult> race;        ///< Of the confirmation that ended it.
    bool has_foreign_folder = false;       ///< The database is a copy, and the work folder is the original's.
    std::optional<std::int64_t> merged;    ///< Set if a merge brought it; equal for those from one database.
};

struct Lineage {
    ga::Origin origin = ga::Origin::random;
    std::size_t population = 0;
    std::size_t generation = 0;
    std::vector<TrialKey> parents;
};

struct Trial {
    TrialKey key{};
    SearchKey search{};
    problems::Assignment asked;
    problems::Outcome outcome; ///< Without samples. A failed repeat fails the trial.
    std::optional<double> cost;
    problems::Metrics metrics; ///< Medians.
    std::size_t samples = 0;
    std::optional<Lineage> lineage; ///< Nothing for an imported one.
    std::optional<TrialKey> same_as;
    std::optional<double> corrected; ///< Its cost corrected for drift, if the machine's speed has changed.

    /// The cost by which trials are compared.
    std::optional<double> ranked_cost() const { return cost && corrected ? corrected : cost; }
};

/// One result as it came in.
struct Evaluation {
    TrialKey trial{};
    SearchKey search{};
    Purpose purpose = Purpose::first;
    std::uint64_t asks = 0; ///< How often the strategy had been asked by then.
    double ended = 0;       ///< Seconds into the search.
    problems::Assignment asked;
    problems::Outcome outcome;       ///< Without stage, message and log.
    std::int64_t position = 0;       ///< Rises with time.
    std::optional<double> corrected; ///< Its trial's corrected cost.
};

} // namespace lamarck::results
