#pragma once

#include "results/readings.hpp"

#include <cstdint>
#include <span>

namespace lamarck::analysis {

/// A level's position in its factor, or one of the two marks below.
using Code = std::uint8_t;

constexpr Code k_most_levels = 62;
constexpr Code k_fixed = 62; ///< The search had no choice, so the trial is no evidence for the parameter.
constexpr Code k_inactive = 63;
constexpr std::size_t k_codes = 64;

constexpr bool is_level(Code code)
{
    return code < k_most_levels;
}

/// One value of a parameter, or several that are analysed together since each alone hardly ever comes back.
struct Level {
    enum class Kind : std::uint8_t {
        value,
        band, ///< All from `low` to `high`.
        rest  ///< The rarest values of an unordered domain.
    };

    Kind kind = Kind::value;
    problems::Value low;
    problems::Value high;
    problems::Value value; ///< Of several, the one in the best trial.
    problems::Gene gene{}; ///< Likewise.

    /// `4`, `112 to 240` or `other values`.
    std::string str() const;
};

/// A parameter as the trials show it.
struct Factor {
    std::string name;
    bool is_ordered = false;
    std::vector<Level> levels; ///< Those that were tried, in the order of the domain.
    std::vector<Code> codes;   ///< One for each trial.

    bool has_bands() const;
};

/// The trials of one problem, reduced to what all analyses start from. It refers to the space and the readings.
struct Evidence {
    const problems::Space& space;
    std::span<const results::Reading> trials;
    std::vector<Factor> factors;         ///< By slot.
    std::vector<std::size_t> working;    ///< The trials that have a cost, best first.
    bool has_linked_populations = false; ///< Those of some search shared a model or migrants.

    double cost(std::size_t trial) const { return *trials[trial].cost; }
};

/// How the values of a large ordered domain are grouped into bands.
struct BandOptions {
    std::uint64_t largest_plain_domain = 32; ///< In a domain up to this size, each value is a level.
    std::size_t trials_per_band = 25;        ///< It decides the number of bands, within the next two.
    std::size_t fewest_bands = 3;            ///< However few the trials are.
    std::size_t most_bands = 12;             ///< However many they are.
};

/// `searches` say which parameters were fixed. Fixing a derived option counts as fixing every parameter that it is made
/// from.
Evidence gather_evidence(const problems::Space& space, std::span<const results::Reading> readings,
                         std::span<const results::Search> searches = {}, const BandOptions& options = {});

/// The parameters whose values an expression's result follows, through derived options and conditions. Sorted.
std::vector<problems::Slot> parameters_behind(const problems::Space& space, const problems::Expression& expression);

constexpr std::size_t k_fewest_working_trials = 8;

/// What is missing for any analysis, and the remedy; nothing if there is enough.
std::optional<std::string> find_shortage(const Evidence& evidence);

} // namespace lamarck::analysis
