#pragma once

#include "evaluator/cluster/messages.hpp"
#include "support/descriptor.hpp"
#include "support/flag.hpp"

#include <stdexcept>

#include <sys/types.h>

namespace lamarck::evaluator {

/// The step has ended or fallen silent. The text gives the reason as far as srun told it.
class StepLost : public std::runtime_error {
public:
    StepLost(std::string node, const std::string& reason) : runtime_error(reason), m_node(std::move(node)) {}

    const std::string& node() const { return m_node; }

private:
    std::string m_node;
};

/// An srun step on one node, with this program in it as an agent. One thread uses it at a time.
/// The agent ends its stages and itself when its input closes, so it does not outlive a killed lamarck.
class Step {
public:
    /// `cancel` must outlive the step. Throws Failure if srun cannot be started.
    Step(const Node& node, const support::Flag& cancel);
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    ~Step() { end(); }

    /// Sends a message and waits for the one in return. Throws StepLost or Cancelled, after which the step is gone.
    /// Throws InputError or Failure where the agent does.
    message::Message exchange(const message::Message& message);

    /// Tells the agent to end, without waiting for that.
    void request_exit() const noexcept;

private:
    message::Message receive();
    [[noreturn]] void give_up(const std::string& fallback);
    bool await_exit(double seconds) noexcept;
    void end() noexcept;

    std::string m_node;
    const support::Flag& m_cancel;
    support::Descriptor m_socket;
    support::Descriptor m_errors;
    message::Decoder m_decoder;
    pid_t m_srun = -1;
    bool m_has_answered = false;
};

/// The first argument of the program in a step. The second is program_digest(), since messages fit only one build.
constexpr std::string_view k_agent_argument = "slurm-step";
const std::string& program_digest();

} // namespace lamarck::evaluator
