#pragma once

#include "evaluator/cluster/messages.hpp"
#include "evaluator/coordinator.hpp"
#include "support/flag.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>

namespace lamarck::evaluator {

/// An agent's connection to the coordinator, on its standard streams. A detached thread listens and sends the
/// heartbeat, so the object must live until the process exits.
class CoordinatorConnection : public Coordinator, public problems::KnownOutcomes {
public:
    CoordinatorConnection();

    /// Raised once the coordinator has hung up.
    const support::Flag& closed() const { return m_closed; }

    void send(const message::Message& message);

    /// Both throw Cancelled once the coordinator has hung up.
    message::Message receive();
    std::optional<message::Message> receive_within(double seconds);

    bool claim(const support::Digest& identity) override;
    void enter(bool is_exclusive) override;
    void leave() noexcept override;
    ProcessResult run_across(std::size_t nodes, Command command, const Run& run) override;

private:
    void listen();
    void write(std::string_view line);
    message::Reply ask(const message::Message& request);

    support::Flag m_closed;
    std::mutex m_output;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::deque<message::Message> m_messages;
};

} // namespace lamarck::evaluator
