#pragma once

#include "results/records.hpp"
#include "service/search/progress.hpp"

/// Starting and continuing searches. Each function throws InputError or Failure, and has stored every result by then.
namespace lamarck::service {

struct Conclusion {
    results::SearchKey search{};
    results::RevisionKey revision{};
    results::Ending ending{};
    std::optional<std::filesystem::path> work_folder;   ///< Where failed evaluations are kept.
    std::optional<std::filesystem::path> winner_folder; ///< Where this search's best was built.
};

struct SearchRequest {
    std::filesystem::path problem;
    std::filesystem::path database;
    std::filesystem::path work_dir; ///< The search makes a folder of its own below it.
    results::Plan plan;
    std::vector<std::filesystem::path> fix_files{};   ///< They give the plan its pins.
    std::vector<std::filesystem::path> start_files{}; ///< They give the plan its starts.
};

Conclusion tune(const SearchRequest& request, Audience audience);

/// Asks on the standard output, and is told on the standard input.
Conclusion ask_tell(const SearchRequest& request, Audience audience);

struct ResumeRequest {
    std::filesystem::path database;
    std::optional<std::int64_t> search; ///< By default the unfinished one that ran last, or else the last one.
    std::string problem;                ///< A name, or a problem file, which may have moved.

    /// New totals. A limit that is not given stays, unless it ended the search.
    std::optional<std::size_t> budget;
    std::optional<double> seconds;
    std::optional<std::size_t> jobs;
    std::optional<std::filesystem::path> work_dir;
};

/// Goes on with the stored definition. Refuses if commands, inputs or platform have changed.
Conclusion resume(const ResumeRequest& request, Audience audience);

} // namespace lamarck::service
