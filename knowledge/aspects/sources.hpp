#pragma once

#include "knowledge/aspects/profile.hpp"

/// `lamarck knowledge`. Each function of this folder throws InputError, and Failure where there is too little to go by.
namespace lamarck::knowledge {

/// Where the analysed problems come from.
struct KnowledgeSources {
    std::filesystem::path database; ///< None if empty.
    std::string family;             ///< May be empty where the database holds one.

    /// `.relevance` files, each as `FILE:NAME=VALUE,...`, or as `FILE` if its name is its aspects' values with
    /// underscores between them.
    std::vector<std::string> files;
    std::vector<std::string> aspect_names; ///< For those values, in their order.

    /// Of the files, without their aspects.
    std::vector<std::filesystem::path> paths() const;
};

/// What the sources hold. The database stays open as long as it lives.
struct AspectInputs {
    std::string family;
    std::vector<RelatedProblem> related;
    std::vector<Profile> from_files;
    std::vector<std::string> other_families; ///< In the database.
    std::unique_ptr<FamilyLoader> loader;

    /// The one stored platform whose name contains `part`, or else `part`.
    std::string platform_meant_by(const std::string& part) const;

    /// Of the related problems, then of the files.
    Profiles profiles() const;
};

AspectInputs load_aspect_inputs(const KnowledgeSources& sources);

} // namespace lamarck::knowledge
