#pragma once

#include "evaluator/observation/footprint.hpp"
#include "support/descriptor.hpp"

#include <mutex>

namespace lamarck::evaluator {

/// Notices with inotify when a file is opened that no traced run has used: one below the problem's folder, or beside a
/// file that such a run has read. That costs a timed run nothing, and shows which configuration needs a trace of its
/// own. It does not tell who has opened the file. Safe to use from several threads.
class UnreadFiles {
public:
    /// For a traced run. `record` has all that its evaluation has used.
    void learn(const Footprint& run, const problems::InputRecord& record, const StageFolders& folders);

    /// The current position in the sequence of events, for was_any_opened().
    std::size_t mark();

    /// Whether a file that `record` lacks has been opened since then. Such a file is reported only once.
    bool was_any_opened(std::size_t mark, const problems::InputRecord& record);

private:
    void watch_folder(const std::string& start, bool is_recursive, const problems::InputRecord& record,
                      const StageFolders& folders);
    void forget(const std::string& path);
    void read_events();

    std::mutex m_mutex;
    support::Descriptor m_events;
    std::set<std::string> m_folders;
    std::size_t m_entries = 0;
    std::map<std::string, int> m_watches;
    std::map<int, std::string> m_paths;
    std::size_t m_opens = 0;
    std::map<std::string, std::size_t> m_last_opens; ///< The value of m_opens after each file's last one.
};

} // namespace lamarck::evaluator
