#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace lamarck::results {

/// Merging carries every column of these tables along. One that holds ids within a text must also be rewritten.
constexpr std::array<const char*, 5> k_merged_tables{"revision", "search", "trial", "evaluation", "diagnosis"};

/// Its rows have no ids, and are joined as InputRecords.
constexpr const char* k_joined_table = "input";

/// Campaigns are not merged, since only the database that started one should continue it.
constexpr std::array<const char*, 2> k_unmerged_tables{"campaign", "part"};

struct MergeReport {
    /// What one source has added.
    struct Gain {
        std::filesystem::path source;
        std::size_t searches = 0;
        std::size_t trials = 0;
        std::size_t evaluations = 0;
        std::size_t known_trials = 0; ///< The target had them already.
    };

    std::vector<Gain> gains;
    std::optional<std::string> caution; ///< See Writer::caution.
};

/// Adds to `target`, which may be new, what it lacks of the sources: of all of them, or after an error of none. Merging
/// again adds only what a source has gained since. Sources are only read, and a search may be running in them.
/// Throws like Writer and Snapshot.
MergeReport merge(const std::filesystem::path& target, const std::vector<std::filesystem::path>& sources);

} // namespace lamarck::results
