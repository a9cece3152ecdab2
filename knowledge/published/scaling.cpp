#include "knowledge/published/scaling.hpp"

#include <algorithm>

namespace lamarck::knowledge::published {
namespace {

struct ColumnSum {
    double ratings = 0;
    std::size_t count = 0;
};

std::vector<ColumnSum> column_sums(const KnowledgeBase& base)
{
    std::vector<ColumnSum> sums(base.columns.size());
    for (const Profile& profile : base.related) {
        for (const Profile::Cell& cell : profile.cells) {
            sums[cell.column].ratings += cell.rating;
            sums[cell.column].count += cell.has_worked ? 1 : 0;
        }
    }
    return sums;
}

/// Scales the profile so that its working cells add up to their targets. Cells without a target are ignored.
template <typename Target>
void scale_towards(Profile& profile, const Target& target_of)
{
    double has = 0;
    double wanted = 0;
    for (const Profile::Cell& cell : profile.cells) {
        if (const std::optional<double> target = cell.has_worked ? target_of(cell.column) : std::nullopt) {
            has += cell.rating;
            wanted += *target;
        }
    }
    if (has > 0 && wanted > 0) {
        scale_profile(profile, wanted / has);
    }
}

} // namespace

void scale_profile(Profile& profile, double factor)
{
    profile.transform.factor *= factor;
    for (Profile::Cell& cell : profile.cells) {
        cell.rating *= factor;
    }
}

void scale_to_common_level(KnowledgeBase& base)
{
    const auto standard = [](std::uint32_t /*column*/) { return std::optional(k_standard_rating); };
    scale_towards(base.own, standard);
    for (Profile& profile : base.related) {
        scale_towards(profile, standard);
    }
    for (int round = 0; round <= base.options.levelling_rounds; ++round) {
        const std::vector<ColumnSum> sums = column_sums(base);
        const auto mean_of_at_least = [&](std::size_t raters) {
            return [&sums, raters](std::uint32_t column) {
                const ColumnSum& sum = sums[column];
                return sum.count >= raters ? std::optional(sum.ratings / static_cast<double>(sum.count)) : std::nullopt;
            };
        };
        if (round == base.options.levelling_rounds) {
            return scale_towards(base.own, mean_of_at_least(1));
        }
        for (Profile& profile : base.related) {
            scale_towards(profile, mean_of_at_least(2));
        }
    }
}

void rate_failures(KnowledgeBase& base)
{
    std::vector<Profile::Cell*> failures;
    double lowest = 0;
    for (std::size_t row = 0; row <= base.related.size(); ++row) {
        for (Profile::Cell& cell : (row < base.related.size() ? base.related[row] : base.own).cells) {
            lowest = std::min(lowest, cell.rating);
            if (!cell.has_worked) {
                failures.push_back(&cell);
            }
        }
    }
    for (Profile::Cell* cell : failures) {
        cell->rating = lowest;
    }
}

} // namespace lamarck::knowledge::published
