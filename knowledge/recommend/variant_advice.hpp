#pragma once

#include "knowledge/generate/requests.hpp"
#include "knowledge/generate/variant_grid.hpp"
#include "knowledge/transfer/suggestion.hpp"

/// Answers about any variant of a family, for a caller that knows only its aspects.
namespace lamarck::knowledge {

struct FamilyListing {
    std::string name;
    VariantGrid grid;                         ///< With what its problems in the database and in the files have.
    std::vector<std::filesystem::path> files; ///< Those that define one of its problems.
};

/// The families of the database. Their problems may also stand in `files`; one that cannot be read is passed over.
std::vector<FamilyListing> list_families(const results::Reader& reader, std::vector<std::filesystem::path> files);

/// What `recommend` and `knowledge generate` say.
struct VariantAdvice {
    problems::Problem problem;
    bool has_file = false; ///< Otherwise the problem is the nearest stored one with other aspects.
    Suggestion suggestion;
    std::optional<Generation> generation;
    std::string why_not_generated;

    support::Json json() const;
};

/// Measures nothing. Throws InputError for aspects that the family cannot have, and TooLittleKnown.
VariantAdvice advise(const results::Reader& reader, const FamilyListing& family, const Aspects& aspects);

} // namespace lamarck::knowledge
