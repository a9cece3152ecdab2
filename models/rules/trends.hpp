#pragma once

#include "models/rules/design.hpp"
#include "models/rules/options.hpp"

namespace lamarck::models {

/// What the response does within the bands of variables that have positions. Rules see only the bands, and would
/// otherwise explain the rest by whichever variable happens to go with it.
class Trends {
public:
    Trends(const Design& design, const RuleSearchOptions& options);

    /// By row: a slope and a bend for each band, where the residuals plainly have one. It sums to zero in each band.
    std::vector<double> fit(std::vector<double> residuals, double least_deviation) const;

private:
    /// A polynomial over the rows of a band, of length 1 and orthogonal to those of lower degree.
    struct BasisVector {
        std::vector<std::uint32_t> rows;
        std::vector<double> values;

        double dot(std::span<const double> by_row) const;
    };

    void add_basis(const std::vector<std::uint32_t>& rows, std::span<const double> positions,
                   const RuleSearchOptions& options);

    std::vector<BasisVector> m_basis;
};

} // namespace lamarck::models
