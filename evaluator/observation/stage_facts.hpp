#pragma once

#include "problems/stage.hpp"
#include "support/digest.hpp"

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace lamarck::evaluator {

/// What the evaluators of one process have learnt about the stages.
struct StageFacts {
    struct Writer {
        support::Digest recipe;
        const problems::Stage* stage = nullptr;
    };

    struct PossibleLog {
        std::size_t size = 0;
        support::Digest content;
        bool is_log = false;
    };

    std::map<std::string, std::string> untraceable;      ///< The gaps of the stages that are no longer traced, by name.
    std::map<std::string, std::string> first_make_calls; ///< By the name of the stage.
    std::set<std::string> overwritten;                   ///< Files of the build that a run has changed or removed.
    std::set<std::string> metric_files; ///< As STAGE/FILE: those that their stage has been seen to write.
    std::set<support::Digest> verified; ///< Identities whose run uses no names beyond those in them.
    std::optional<std::vector<std::string>> used_names; ///< See RunPlan. Of the first observed run that ended well.

    std::set<std::string> checkpoints;
    std::set<std::string> plain_outputs; ///< Patterns for the files outside that are known to be no checkpoints.

    /// The files that builds have left outside their folders, each with the last to write it.
    std::map<std::string, Writer> left_outside;
    std::map<std::string, bool> is_kind_read; ///< Whether later stages read such files, by a text for their kind.
    std::map<std::string, PossibleLog> possible_logs; ///< Files outside that an untraced stage may have written.
};

/// Safe to use from several threads.
class SharedStageFacts {
public:
    /// Calls the function with the facts, while no other thread has them.
    template <typename Function>
    auto with(Function function)
    {
        const std::lock_guard lock(m_mutex);
        return function(m_facts);
    }

private:
    std::mutex m_mutex;
    StageFacts m_facts;
};

} // namespace lamarck::evaluator
