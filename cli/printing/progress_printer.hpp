#pragma once

#include "search/context.hpp"
#include "support/clock.hpp"

namespace lamarck::cli {

/// Shows a search on the error stream. A terminal gets one line that is redrawn, and above it each new best.
/// Anything else gets plain lines: one for each new best, and for other results at most one a second.
class ProgressPrinter : public search::Listener {
public:
    enum class Detail { all, notes };

    explicit ProgressPrinter(Detail detail);
    ProgressPrinter(const ProgressPrinter&) = delete;
    ProgressPrinter& operator=(const ProgressPrinter&) = delete;
    ~ProgressPrinter() override { clear(); }

    void on_start(const problems::Problem& problem, const results::Search& search) override;
    void on_note(const std::string& text) override;
    void on_result(const search::StoredResult& stored, bool is_new_best, const search::Progress& progress) override;
    void on_tick(const search::Progress& progress) override;

protected:
    /// The error stream has become a file.
    void leave_terminal() { m_is_terminal = false; }

private:
    std::string summary(const search::Progress& progress) const;
    std::string describe(const search::StoredResult& stored, bool is_new_best) const;
    void clear();

    Detail m_detail;
    bool m_is_terminal;
    bool m_has_live_line = false;
    std::size_t m_confirmed = 0; ///< Runs of the confirmation.
    std::string m_objective;
    double m_sign = 1; ///< Turns a cost into the objective's value.
    std::optional<problems::Configuration> m_baseline;
    std::optional<support::Stopwatch> m_since_output;
};

} // namespace lamarck::cli
