#pragma once

#include "problems/outcome.hpp"
#include "problems/protocol.hpp"

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lamarck::evaluator {

/// How often and how long the measured stage runs in one evaluation. The default is one run to its end.
struct RunPlan {
    /// The best result so far, against which a run is cut short.
    struct Cut {
        double seconds = 0;      ///< The time limit.
        double best_seconds = 0; ///< The wall time of the best one's runs.
        double best_time = 0;    ///< Their metric `time`.
    };

    int warmups = 0;
    int fewest_runs = 1;
    int most_runs = 1;                  ///< With 0, an evaluation ends once its identity is known.
    std::optional<double> cost_to_beat; ///< The best cost so far. Only a result that might beat it gets more runs.
    double noise = 0;                   ///< The relative spread of runs.

    /// How much worse a first run tends to be, relatively. If it is not zero, a first run that others follow is
    /// discarded as a warm-up.
    double cold_penalty = 0;

    std::optional<Cut> cut;

    /// The text of an OutputReference; null if there is none yet.
    std::shared_ptr<const std::string> reference;

    /// A run that is traced, and so not timed, comes first. It may serve as a warm-up.
    bool is_observed = false;

    /// The names in its folder that an observed run has used; null if there is none. They decide the identity.
    std::shared_ptr<const std::vector<std::string>> used_names;

    /// A build that could not be observed is reused only under the same number.
    std::uint64_t build_scope = 0;

    /// The program may be built in a quicker way than the user's, which can change its speed a little.
    bool allows_quick_build = false;

    problems::Units units;  ///< In which metrics are wanted.
    bool is_paused = false; ///< The runs are paused on purpose, to find the timings in their output.
    bool is_retry = false;  ///< An earlier attempt may have claimed the identity.

    /// The warm-ups and repetitions that the protocol prescribes; else none and one.
    static RunPlan prescribed(const problems::Protocol& protocol);

    /// Whether to run again after runs with these costs, the warm-ups not counted.
    bool wants_another(std::span<const double> costs) const;
};

} // namespace lamarck::evaluator
