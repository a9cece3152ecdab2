#pragma once

#include "knowledge/transfer/family_model.hpp"
#include "search/context.hpp"

namespace lamarck::search {

/// The absolute path of a database to learn from. Throws InputError if it cannot be read.
std::filesystem::path checked_knowledge(const std::filesystem::path& file);

/// The warm start of a search, whose sources it names to the listener. Null if the family offers nothing, or the plan
/// wants no warm start. Later searches in its own database are left out, so that a resumed search takes the same
/// course.
std::unique_ptr<knowledge::FamilyModel> load_family_model(const results::Reader& reader, const results::Search& search,
                                                          const problems::Problem& problem, Listener& listener);

/// A sentence on whether the problem's results agree with the prior; nothing if they are too few to tell.
std::optional<std::string> review_family_model(const results::Reader& reader, const results::Search& search,
                                               const problems::Problem& problem,
                                               const knowledge::FamilyModel& family_model);

} // namespace lamarck::search
