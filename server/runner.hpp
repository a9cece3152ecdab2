#pragma once

#include "server/queue.hpp"
#include "server/workspace.hpp"

#include <sys/types.h>

namespace lamarck::server {

/// Works through the queue, one entry at a time, each as a child `lamarck tune` or `lamarck resume`. An entry that was
/// running when its server ended is resumed. The child dies with the thread that launched it, so one thread does all.
class QueueRunner {
public:
    using Note = std::function<void(const std::string&)>;

    /// The workspace and the queue must outlive the runner.
    QueueRunner(const Workspace& workspace, Queue& queue, Note note)
        : m_workspace(workspace), m_queue(queue), m_note(std::move(note))
    {
    }
    QueueRunner(const QueueRunner&) = delete;
    QueueRunner& operator=(const QueueRunner&) = delete;

    /// Interrupts the child and waits for it. Its entry stays as it is.
    ~QueueRunner();

    /// Checks on the child or starts the next entry, without blocking. It may be called again after an exception.
    void step();

private:
    struct Child {
        std::int64_t entry = 0;
        pid_t pid = -1;
        bool was_told_to_stop = false;
        std::optional<int> status; ///< As a shell reports it, once it has ended.
    };

    void begin(const QueueEntry& next);
    void launch(const QueueEntry& entry);
    void poll_child();
    void finish_entry(const QueueEntry& entry, int status);
    std::optional<std::int64_t> search_of(const QueueEntry& entry) const;
    std::vector<std::string> arguments_for(const QueueEntry& entry) const;

    const Workspace& m_workspace;
    Queue& m_queue;
    Note m_note;
    std::optional<Child> m_child;
};

} // namespace lamarck::server
