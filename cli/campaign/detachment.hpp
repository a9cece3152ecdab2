#pragma once

#include "cli/printing/progress_printer.hpp"
#include "support/descriptor.hpp"

#include <filesystem>

namespace lamarck::cli {

/// Shows a search that runs on without the terminal. Until the search has started, it prints there, errors too.
/// Then it takes a session of its own, and all that follows is added to the log.
class Detachment : public ProgressPrinter {
public:
    /// Forks, so there must be no other thread yet. Throws InputError if the log cannot be written.
    explicit Detachment(std::filesystem::path log);
    Detachment(const Detachment&) = delete;
    Detachment& operator=(const Detachment&) = delete;
    ~Detachment() override;

    /// True in the process that the user started, which has nothing to do but await_start().
    bool is_parent() const { return m_child > 0; }

    /// Says where the search now runs, or gives the exit status of one that has ended without starting.
    int await_start(const std::filesystem::path& database, bool as_json);

    void on_start(const problems::Problem& problem, const results::Search& search) override;
    void on_note(const std::string& text) override;

private:
    void let_go();

    std::filesystem::path m_log_file;
    bool m_has_made_log = false;
    support::Descriptor m_log;
    support::Pipe m_news; ///< The child writes one byte when it has let go.
    int m_child = 0;
    std::string m_early_notes;
};

} // namespace lamarck::cli
