#pragma once

#include "evaluator/process/command.hpp"
#include "support/descriptor.hpp"
#include "support/error.hpp"
#include "support/flag.hpp"

#include <exception>
#include <functional>
#include <optional>

#include <sys/types.h>

namespace lamarck::evaluator {

/// The evaluation was stopped from outside, and says nothing about its configuration.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "the evaluation was interrupted"; }
};

class SupervisorKilled : public support::Failure {
public:
    using Failure::Failure;
};

/// Runs commands in a helper process: this program again, under the name `stage-supervisor`. Being a process of its
/// own, it can adopt every orphan of one stage and no other, and it is still there to end them when lamarck is killed.
/// One thread uses a supervisor at a time.
class Supervisor {
public:
    /// `cancel` must outlive the supervisor.
    explicit Supervisor(const support::Flag& cancel) : m_cancel(cancel) {}
    Supervisor(const Supervisor&) = delete;
    Supervisor& operator=(const Supervisor&) = delete;
    ~Supervisor() { stop(); }

    using Listener = std::function<void(const ProcessResult&)>;

    /// Returns, or throws Cancelled, only when no process of the command is left.
    /// Throws Failure if the helper cannot be started, and SupervisorKilled if it keeps being killed.
    /// If the command relays its output, `listen` gets each piece as it comes.
    ProcessResult run(const Command& command, const Listener& listen = {});

private:
    void start();
    /// Nothing if it was cancelled or the helper is gone.
    std::optional<ProcessResult> await_result(const Listener& listen) const;
    void stop() noexcept;

    const support::Flag& m_cancel;
    support::Descriptor m_socket;
    pid_t m_helper = -1;
};

/// Every program that uses a Supervisor calls this first in main(). In a helper process it never returns.
void serve_if_supervisor(const char* program_name);

} // namespace lamarck::evaluator
