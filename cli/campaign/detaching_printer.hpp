#pragma once

#include "cli/printing/progress_printer.hpp"
#include "support/descriptor.hpp"

#include <filesystem>

namespace lamarck::cli {

/// The printer for --detach. Until the search has started, output and errors go to the terminal. Then the process
/// starts a new session, and appends all further output to the log.
class DetachingPrinter : public ProgressPrinter {
public:
    /// Forks, so there must be no other thread yet. Throws InputError if the log cannot be written.
    explicit DetachingPrinter(std::filesystem::path log);
    DetachingPrinter(const DetachingPrinter&) = delete;
    DetachingPrinter& operator=(const DetachingPrinter&) = delete;
    ~DetachingPrinter() override;

    /// True in the process that the user started, which has nothing to do but await_start().
    bool is_parent() const { return m_child > 0; }

    /// Prints where the search runs and returns 0. If the child ended before it started, returns its exit status.
    int await_start(const std::filesystem::path& database, bool as_json);

    void on_start(const problems::Problem& problem, const results::Search& search) override;
    void on_note(const std::string& text) override;

private:
    void detach();

    std::filesystem::path m_log_file;
    bool m_has_made_log = false;
    support::Descriptor m_log;
    support::Pipe m_detached_pipe; ///< The child writes one byte once it has detached.
    int m_child = 0;
    std::string m_early_notes;
};

} // namespace lamarck::cli
