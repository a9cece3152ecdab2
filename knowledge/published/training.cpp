#include "knowledge/published/training.hpp"

#include "support/random.hpp"

#include <algorithm>

namespace lamarck::knowledge::published {
namespace {

/// The model computes in single precision.
constexpr double k_largest_rating = 1e30;

std::vector<models::Rating> row_of(const Profile& profile, std::size_t row)
{
    std::vector<models::Rating> ratings;
    ratings.reserve(profile.cells.size());
    for (const Profile::Cell& cell : profile.cells) {
        ratings.push_back({static_cast<std::uint32_t>(row), cell.column,
                           static_cast<float>(std::clamp(cell.rating, -k_largest_rating, k_largest_rating))});
    }
    return ratings;
}

} // namespace

models::Ratings ratings_of(const KnowledgeBase& base)
{
    models::Ratings ratings{base.related.size() + 1, base.columns.size()};
    for (std::size_t row = 0; row < ratings.rows; ++row) {
        const auto known = row_of(row < base.related.size() ? base.related[row] : base.own, row);
        ratings.known.insert(ratings.known.end(), known.begin(), known.end());
    }
    return ratings;
}

models::GridResult search_training(const KnowledgeBase& base, const models::Training& start)
{
    support::Random random(0);
    models::Ratings shown{base.related.size(), base.columns.size()};
    std::vector<models::Rating> held_out;
    for (std::size_t row = 0, full = 0; row < shown.rows; ++row) {
        std::vector<models::Rating> known = row_of(base.related[row], row);
        std::size_t count = known.size();
        if (!base.related[row].is_partial && full++ % base.options.profiles_per_held_out == 1) {
            random.shuffle(known);
            count = std::min(std::max(base.own.cells.size(), base.options.fewest_shown), count / 2);
        }
        const auto split = known.begin() + static_cast<std::ptrdiff_t>(count);
        shown.known.insert(shown.known.end(), known.begin(), split);
        held_out.insert(held_out.end(), split, known.end());
    }
    std::vector<bool> is_shown(shown.columns);
    for (const models::Rating& rating : shown.known) {
        is_shown[rating.column] = true;
    }
    std::erase_if(held_out, [&](const models::Rating& rating) { return !is_shown[rating.column]; });
    if (held_out.size() < base.options.fewest_ratings) {
        throw TooLittleKnown(
            "The grid search predicts some related problems from the others, so it takes two that were measured "
            "on the same configurations. Sweep another, or leave out --grid-search.");
    }
    return models::search_grid(shown, held_out, start);
}

} // namespace lamarck::knowledge::published
