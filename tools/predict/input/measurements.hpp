#pragma once

#include <compare>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Prediction of one platform's time and power from measurements on another (Spyrou).
namespace lamarck::tools::predict {

/// What is run on each platform: a kernel with one input or configuration.
struct Case {
    std::string kernel;
    std::string variant; ///< Empty if the kernel has only one.

    std::string name() const { return variant.empty() ? kernel : kernel + " " + variant; }

    // NOLINTNEXTLINE(modernize-use-nullptr): it takes the 0 in the generated comparison for a pointer.
    auto operator<=>(const Case&) const = default;
};

/// One run of a case, or the part of it that one file records.
struct Run {
    std::optional<double> time;  ///< Positive.
    std::optional<double> power; ///< Positive.
    std::vector<std::pair<std::string, double>> counters;
};

/// The runs of one case on one platform.
struct Repetitions {
    std::vector<double> times;
    std::vector<double> powers;
    std::vector<std::vector<double>> counters; ///< By position in Measurements::counters(), as far as there are any.
};

using Cases = std::map<Case, Repetitions>;

class Measurements {
public:
    static constexpr std::size_t k_most_counters = 2000;

    /// Values that are not finite are dropped. Throws InputError past the limit of counters.
    void add(const std::string& platform, const Case& which, const Run& run);

    /// In the order in which they came, and spelled as support::column_key has it.
    const std::vector<std::string>& counters() const { return m_counters; }
    std::optional<std::size_t> find_counter(std::string_view name) const;

    std::vector<std::string> platforms() const;
    const Cases& cases(const std::string& platform) const { return m_platforms.at(platform); }

    /// The platform of that name in any letter case, or else the only one whose name contains it.
    std::optional<std::string> find_platform(const std::string& name) const;

private:
    std::map<std::string, Cases> m_platforms;
    std::vector<std::string> m_counters;
    std::map<std::string, std::size_t, std::less<>> m_positions; ///< By each spelling.
};

} // namespace lamarck::tools::predict
