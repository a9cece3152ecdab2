#pragma once

#include <array>
#include <optional>
#include <span>

namespace lamarck::models {

struct SizeCurveOptions {
    std::size_t fewest_for_line = 8;      ///< Pairs that a line needs,
    std::size_t fewest_for_parabola = 30; ///< and that a parabola needs.
    std::size_t most_fitted = 10'000;     ///< Of more pairs, a sample is taken.
    double least_size_ratio = 1.02;       ///< Sizes that are all closer count as one.
    double parabola_gain = 0.8;           ///< A parabola must bring the deviations down to this share.
    int reweightings = 40;                ///< Rounds of weighted least squares.
};

/// How the median duration of a task depends on its size: a line on logarithmic axes, or a parabola where that fits
/// much better, as with a fixed cost for each task. It has the least absolute deviations, so slow tasks hardly move it.
class SizeCurve {
public:
    /// Passes over pairs that are not both positive. Nothing if that leaves too few or less than half, or one size.
    static std::optional<SizeCurve> fit(std::span<const double> sizes, std::span<const double> durations,
                                        const SizeCurveOptions& options = {});

    /// For a positive size.
    double duration_at(double size) const;

    /// At a middling size, the duration grows with this power of the size.
    double exponent() const { return m_terms[1]; }

    /// The share of the durations' scatter that the sizes account for, from 0 to 1.
    double explained() const { return m_explained; }

private:
    double m_centre = 0; ///< Of the sizes' logarithms.
    std::array<double, 3> m_terms{};
    double m_explained = 0;
};

} // namespace lamarck::models
