#pragma once

#include "results/reader.hpp"
#include "tools/diagnose/diagnose.hpp"

/// The result of the search over a diagnosis's remedies.
namespace lamarck::tools::diagnose {

/// Remedies that the user has to adopt, since lamarck cannot know where the build keeps them.
struct Settings {
    std::map<std::string, std::string> flags; ///< By family of compilers.
    std::map<std::string, std::string> variables;

    bool empty() const { return flags.empty() && variables.empty(); }
};

struct RemedyResult {
    results::RevisionKey revision{};
    bool is_finished = false;                ///< The search has ended, and was not interrupted.
    bool is_confirmed = false;               ///< Its winner beat the baseline on fresh runs.
    std::optional<models::Interval> speedup; ///< Of a confirmed winner, unless the objective has no ratio.

    /// The switches that are on in a confirmed winner, with their values.
    problems::Assignment chosen;
    Settings settings; ///< The flags and variables of those switches.

    /// The user's own parameters in which the winner differs, after a `tune` that searched them too.
    problems::Assignment retuned;

    /// By switch: "chosen", "chosen: 4", "not needed", "fails: wrong_output", "open" or "not tried".
    std::map<std::string, std::string> switch_statuses;
};

/// From the latest search of the diagnosis's problem; nothing if there is none.
std::optional<RemedyResult> find_remedy_result(const results::Reader& reader, const Diagnosis& diagnosis);

/// "a confirmed speed-up of 1.52x (95 % interval 1.41 to 1.60)", or why there is none.
std::string describe(const RemedyResult& result);

/// The latest diagnosis of the request's problem file, as it is stored. Nothing if there is none, or if it is of
/// another configuration than the request names.
std::optional<support::Json> find_last(const Request& request);

/// Writes one patch with all chosen rewrites into the diagnosis's folder. Nothing if there are none.
std::optional<std::filesystem::path> write_best_patch(const Diagnosis& diagnosis, const RemedyResult& result,
                                                      const support::Flag& interrupt);

/// Writes the chosen settings there, for a shell to read. Nothing if there are none.
std::optional<std::filesystem::path> write_best_settings(const Diagnosis& diagnosis, const RemedyResult& result);

/// Makes the chosen rewrites in the user's files, and returns those. Throws InputError, having changed nothing, if any
/// source is not as it was diagnosed or cannot be written. After a Failure, another call changes the remaining files.
std::vector<std::filesystem::path> apply_rewrites(const Diagnosis& diagnosis, const RemedyResult& result,
                                                  const std::filesystem::path& problem);

} // namespace lamarck::tools::diagnose
