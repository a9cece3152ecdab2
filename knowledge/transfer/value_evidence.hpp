#pragma once

#include "knowledge/transfer/family_model.hpp"

namespace lamarck::knowledge {

/// What the sources say of one value of the recommended configuration.
struct ValueEvidence {
    std::string name;
    problems::Value value;
    double gain = 0; ///< Over the mean of the parameter's other values, as a share of the best performance.

    /// The problem's aspect that sets it apart from the sources that are better with another value, or to which the
    /// parameter makes no difference. Without one, it is empty if no source is better with another, and else nothing.
    std::optional<Aspects> aspect;

    /// Of the sources that `aspect` does not set apart: the labels of those that show the value's gain, of
    /// those that are clearly better with another, and how many have varied the parameter.
    std::vector<std::string> agreeing;
    std::vector<std::string> opposing;
    std::size_t able = 0;
};

/// What a level gains over the mean of the others, with these shares of the sources. 0 if it is within its uncertainty.
double gain_of(const std::vector<ValueProfile>& profiles, std::span<const double> shares, std::size_t level);

/// Whether a source is at its best with a level, and by itself shows a gain. One that cannot tell the levels apart does
/// not.
bool shows_gain(const ValueProfile& profile, std::size_t level);

/// For the parameters whose values differ by more than the model's uncertainty. The largest gain comes first.
std::vector<ValueEvidence> evidence_for_values(const FamilyModel& model);

} // namespace lamarck::knowledge
