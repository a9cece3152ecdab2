#pragma once

#include "problems/values/value.hpp"
#include "support/digest.hpp"

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lamarck::problems {

enum class Status : std::uint8_t { ok, build_failed, run_failed, timeout, out_of_memory, wrong_output };

/// In the order of the enumeration.
const std::vector<std::string>& status_names();
const std::string& name_of(Status status);

/// Ignores letter case, and reads spaces and hyphens as underscores.
std::optional<Status> parse_status(std::string_view text);

/// The measurements of one run.
using Metrics = std::map<std::string, double, std::less<>>;

support::Json metrics_json(const Metrics& metrics);

/// Null members are left out. Throws InputError unless the others are numbers.
Metrics metrics_from_json(const support::JsonField& object);

/// By the name of a metric or the text of an objective.
using Units = std::map<std::string, std::string, std::less<>>;

/// A place where a run's output differs from the baseline's.
struct OutputDifference {
    std::string description;        ///< "line 3 has '1.5' in place of '1.25'".
    std::string regex;              ///< For the text that differs; empty if it is not a part of a text.
    std::string file;               ///< Empty for a stream.
    std::optional<double> relative; ///< Between two real numbers.
};

struct InputRecord;

/// What came of evaluating a configuration once. A bad configuration is an outcome, never an exception.
struct Outcome {
    Status status = Status::ok;

    /// One entry for each run of the measured stage. Of a timeout: at most one, which is a lower bound.
    std::vector<Metrics> samples;

    std::string stage;   ///< Where it failed.
    std::string message; ///< Why it failed, in one line.
    std::string log;     ///< The end of the failed stage's output.
    Assignment repairs;  ///< Values that the generator changed, searched or not.

    /// Equal for configurations of which the generator makes the same thing.
    std::optional<support::Digest> identity;

    /// Nothing was run, because the identity was claimed before: that evaluation's outcome is also this one's.
    bool is_duplicate = false;
    double seconds = 0; ///< Spent on all stages.

    std::vector<Metrics> warmups;      ///< Runs before the samples, which do not count.
    double run_seconds = 0;            ///< The median wall time of the samples, where we ran them.
    std::optional<std::string> output; ///< The output reference, if this evaluation has changed it.

    /// The Slurm node that measured it, or several with commas between. Empty outside a cluster.
    std::string node;

    /// What its stages were seen to use outside their folder; null unless we ran them.
    std::shared_ptr<const InputRecord> inputs;

    /// Set if a run of the measured stage was observed.
    struct Observation {
        double seconds = 0;
        support::Digest inputs;                        ///< Of the paths of the files that it read outside its folder.
        std::optional<std::vector<std::string>> names; ///< What it used in its folder, if all of that is known.
        std::string kept_state; ///< A file outside that it looked for and then wrote, if there is one.
        std::string checkpoint; ///< A file outside from which the next run would have started, and which is removed.
    };
    std::optional<Observation> observation;

    std::vector<OutputDifference> differences; ///< The differences that made the run fail.
    Units units;                               ///< Of the samples' metrics, where the program has printed them.
    bool was_disturbed = false; ///< A stage was suspended, or a build timed out, which may not happen again.
    double rebuild_seconds = 0; ///< After a quick build: about how long the user's own takes. It is not stored.

    bool is_ok() const { return status == Status::ok; }
    void fail(Status failure, std::string reason);
};

/// How an evaluator learns that a result exists or is on its way. Safe to call from several threads.
class KnownOutcomes {
public:
    virtual ~KnownOutcomes() = default;

    /// True for the first caller with this identity, who must then evaluate it.
    virtual bool claim(const support::Digest& identity) = 0;
};

} // namespace lamarck::problems
