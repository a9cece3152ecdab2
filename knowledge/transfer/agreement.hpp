#pragma once

#include "knowledge/transfer/family_model.hpp"

/// Which sources of a model agree about a parameter. All count alike here, however near they are to its problem.
namespace lamarck::knowledge {

constexpr std::size_t k_most_sources_compared = 64;

/// In the space of the problem that has tried the most parameters and values, and without proxies. Null unless two
/// problems are sources. `related` must outlive it.
std::unique_ptr<FamilyModel> model_of_whole_family(std::span<const RelatedProblem> related);

/// What a level gains over the mean of the others, with these shares of the sources. 0 if it is within its uncertainty.
double gain_of(const std::vector<ValueProfile>& profiles, std::span<const double> shares, std::size_t level);

/// Whether a source is at its best with a level, and by itself shows a gain. One that cannot tell the levels apart does
/// not.
bool shows_gain(const ValueProfile& profile, std::size_t level);

/// Sources that have varied a parameter, and have a level with which none of them is clearly worse.
struct SourceGroup {
    std::vector<std::string> aspect_values; ///< Numbers are neighbours, and rise.
    std::vector<std::size_t> members;

    /// The one that loses least. Nothing if the parameter makes no difference to any member.
    std::optional<std::size_t> level;

    /// What a level gains in the group as a whole. 0 if a member is clearly worse with it.
    double gain_with(std::size_t chosen, const std::vector<ValueProfile>& profiles) const;
};

struct Agreement {
    std::vector<std::size_t> sources; ///< Those that have varied the parameter.
    std::string aspect;               ///< What sets the groups apart. Empty if there is only one.
    std::vector<SourceGroup> groups;  ///< None if the sources differ, and no aspect explains how.
};

Agreement agreement_on(problems::Slot slot, const FamilyModel& model);

} // namespace lamarck::knowledge
