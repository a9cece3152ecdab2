#include "models/factors/grid_search.hpp"

#include <algorithm>

namespace lamarck::models {
namespace {

constexpr std::array<std::size_t, 5> k_grid_factors{3, 6, 9, 12, 15};
constexpr std::array k_grid_rates{0.001, 0.002, 0.003, 0.005, 0.01};
constexpr std::array k_grid_penalties{0.01, 0.02, 0.03, 0.1};
constexpr int k_grid_passes = 2;

/// A smaller gain is within what another random start gives.
constexpr double k_least_grid_gain = 0.002;

} // namespace

GridResult search_grid(const Ratings& shown, std::span<const Rating> held_out, const Training& start)
{
    const double first_error = Factorisation(shown, start).error_on(held_out);
    GridResult best{start, first_error, first_error};
    std::vector<Training> tried{start};
    const auto search_axis = [&](const auto& axis, const auto& coordinate_of) {
        for (const auto value : axis) {
            Training candidate = best.training;
            coordinate_of(candidate) = value;
            if (std::find(tried.begin(), tried.end(), candidate) != tried.end()) {
                continue;
            }
            tried.push_back(candidate);
            const double error = Factorisation(shown, candidate).error_on(held_out);
            if (error < (1 - k_least_grid_gain) * best.error) {
                best.training = candidate;
                best.error = error;
            }
        }
    };
    for (int pass = 0; pass < k_grid_passes; ++pass) {
        search_axis(
            k_grid_factors, [](Training & training) -> auto& { return training.factors; });
        for (std::size_t term = 0; term < start.rates.size(); ++term) {
            search_axis(
                k_grid_rates, [term](Training & training) -> auto& { return training.rates[term]; });
            search_axis(
                k_grid_penalties, [term](Training & training) -> auto& { return training.penalties[term]; });
        }
    }
    best.fits = tried.size();
    return best;
}

} // namespace lamarck::models
