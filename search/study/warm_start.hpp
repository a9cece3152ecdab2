#pragma once

#include "knowledge/transfer/family_prior.hpp"
#include "search/context.hpp"

namespace lamarck::search {

/// The absolute path of a database to learn from. Throws InputError if it cannot be read.
std::filesystem::path checked_knowledge(const std::filesystem::path& file);

/// What a search inherits from its family, of which it tells the listener. Null if there is nothing, or if its plan
/// wants nothing. Later searches in its own database are left out, so that a resumed search takes the same course.
std::unique_ptr<knowledge::FamilyPrior> load_family_prior(const results::Reader& reader, const results::Search& search,
                                                          const problems::Problem& problem, Listener& listener);

/// A sentence on how the problem's results have borne the inheritance out; nothing if they are too few to tell.
std::optional<std::string> review_family_prior(const results::Reader& reader, const results::Search& search,
                                               const problems::Problem& problem,
                                               const knowledge::FamilyPrior& family_prior);

} // namespace lamarck::search
