#pragma once

#include "search/campaign/tune.hpp"
#include "search/status/best_result.hpp"

/// How the result of a search is printed.
namespace lamarck::cli {

/// The best configuration beside the baseline.
void print_best_result(const search::BestResult& best_result);

/// Warns on the error stream if the selected results are not current, or are not all that is stored under their name.
void remark_on_selection(const results::Selection& selection, const std::optional<std::vector<std::string>>& changes);

/// The report on a search that has ended.
class SearchReport {
public:
    /// The reader must outlive the report.
    SearchReport(const results::Reader& reader, search::SearchSummary summary);

    const search::BestResult& best_result() const { return m_best_result; }
    const results::Search& search() const;
    const results::Tally& tally() const { return m_tally; }

    /// Why it ended, what it found, and where that is.
    void print(bool with_stop_reason = true) const;
    support::Json json() const;

    /// Prints warnings on the error stream, with the cause if nothing worked. Returns true if the search failed.
    bool warn_and_check_failure() const;

private:
    const results::Reader& m_reader;
    search::SearchSummary m_summary;
    search::BestResult m_best_result;
    results::Tally m_tally;
};

/// Prints the command that resumes the search, if it was interrupted or the disk was full.
void print_how_to_continue(const std::filesystem::path& database, std::optional<results::StopReason> stop_reason);

} // namespace lamarck::cli
