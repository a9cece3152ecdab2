#pragma once

#include "evaluator/process/command.hpp"
#include "support/descriptor.hpp"

namespace lamarck::evaluator {

/// Runs commands one at a time under their limits, and leaves no process behind.
/// It takes over the signals and the children of its process, which must have one thread and do nothing else.
class CommandRunner {
public:
    /// A command is cancelled when `control` becomes readable or closes, or on SIGTERM, SIGINT or SIGHUP.
    explicit CommandRunner(int control);

    ProcessResult run(const Command& command) const;

private:
    int m_control;
    support::Descriptor m_signals;
    support::Descriptor m_no_input;
};

} // namespace lamarck::evaluator
