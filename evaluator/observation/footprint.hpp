#pragma once

#include "evaluator/process/file_trace.hpp"
#include "problems/inputs/record.hpp"

namespace lamarck::evaluator {

/// Stands for all that is in an evaluation's folder, among names that start at that folder.
/// A name that ends in a slash stands for the list of a folder's entries, and "./" for that of the folder itself.
constexpr std::string_view k_whole_folder = "/";

/// What a stage has used and left, as its trace shows.
struct Footprint {
    problems::InputRecord outside;
    std::set<std::string> used;    ///< The names in the evaluation's folder whose earlier state mattered.
    std::set<std::string> written; ///< The names there that it made or changed.

    /// The files that it left outside, where other evaluations find them too. Logs that it only added to are not.
    std::set<std::string> left;
    std::set<std::string> read_back; ///< Those among them that it went on to read.
    std::set<std::string> opened;    ///< The other files outside that it read or ran, and did not only examine.

    /// A source outside that `make` found no reason to compile; empty if there is none.
    std::string skipped_source;
    std::string make_calls; ///< See FileTrace.
    bool has_compiled = false;
    bool has_read_folder = false; ///< It has opened a file that was in the evaluation's folder before.

    std::string kept_state; ///< A file outside that it looked for and then wrote; empty if there is none.

    bool is_settled = true; ///< False if a file changed while the stage was using it.

    bool is_complete() const { return outside.gap.empty(); }

    /// For a further command of the same step.
    void add(Footprint later);
};

struct StageFolders {
    std::string evaluation;
    std::string problem;
    std::string search; ///< Other evaluations' folders there are no inputs. May be empty.
};

/// Reads the files that the trace names, so it must follow the stage at once. `stage` is its name, for a gap.
Footprint footprint_of(const FileTrace& trace, const std::string& stage, const StageFolders& folders);

/// A phrase for InputRecord::gap.
std::string gap_in(const std::string& stage, const std::string& reason);

} // namespace lamarck::evaluator
