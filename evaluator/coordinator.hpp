#pragma once

#include "evaluator/process/command.hpp"

#include <functional>

namespace lamarck::evaluator {

/// What stages on a node of a cluster need from the process that coordinates it.
class Coordinator {
public:
    using Run = std::function<ProcessResult(const Command&)>;

    virtual ~Coordinator() = default;

    /// Like an ExclusiveRunLock::Guard, but among all processes that use this node. Throws Cancelled.
    virtual void enter(bool is_exclusive) = 0;
    virtual void leave() noexcept = 0;

    /// Runs the command with exclusive use of `nodes` nodes, this one included, under its memory limit on each. Throws
    /// Cancelled.
    virtual ProcessResult run_across(std::size_t nodes, Command command, const Run& run) = 0;
};

/// The result of a command that cannot have its nodes. Other configurations may ask for fewer.
inline ProcessResult too_few_nodes(std::size_t wanted, std::size_t available)
{
    return {.end = ProcessResult::End::exited,
            .code = 1,
            .err = "the stage asks for " + std::to_string(wanted) + " nodes, and lamarck has " +
                   std::to_string(available) + "; give it a larger Slurm allocation\n"};
}

} // namespace lamarck::evaluator
