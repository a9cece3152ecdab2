#pragma once

#include "problems/inputs/record.hpp"
#include "problems/outcome.hpp"

#include <filesystem>

/// One build in the cache: a folder with its manifest and its files.
namespace lamarck::evaluator {

/// What a stage has used, and what it left behind.
struct Build {
    problems::InputRecord outside;
    std::vector<std::string> used;  ///< The names in its folder; see Footprint.
    support::Digest used_content{}; ///< A digest of their content before the stage ran.
    std::uint64_t scope = 0;        ///< Counts only where `outside` has a gap; see RunPlan.

    std::string folder;               ///< Where it was made.
    std::vector<std::string> written; ///< Relative to that, and sorted.
    std::vector<std::string> removed;
    problems::Metrics metrics;
    problems::Units units;
};

struct Manifest {
    Build build;
    std::uint64_t bytes = 0;                        ///< Of the entry on the disk.
    std::map<std::string, support::Digest> digests; ///< Of the written files.
    std::vector<std::string> relocated;             ///< Those that hold the folder's path.
};

/// The functions below throw std::runtime_error for an entry that is missing or damaged, and when the disk is full.

/// About what the build would take on the disk.
std::uint64_t bytes_of(const Build& build);

/// Copies the build from its folder into the new folder `entry`.
void write_entry(const std::filesystem::path& entry, const Build& build);
Manifest read_manifest(const std::filesystem::path& entry);

/// Does to `folder` what the stage did to its own. If it throws, the folder may be left half done.
void restore_entry(const std::filesystem::path& entry, const Manifest& manifest, const std::filesystem::path& folder);

} // namespace lamarck::evaluator
