#pragma once

#include <span>
#include <vector>

namespace lamarck::models {

/// Of A = U S V', what describes the rows.
struct RowFactors {
    std::vector<double> singular_values;      ///< Falling. There is one for each row.
    std::vector<std::vector<double>> factors; ///< U sqrt(S), row by row.
};

/// The singular value decomposition of a few long rows of equal length. Signs are arbitrary in it, so here the entry of
/// greatest magnitude in each column of U is positive.
RowFactors decompose_rows(const std::vector<std::vector<double>>& rows);

/// Pearson's correlation of two samples of equal size. Zero if either is constant.
double pearson_correlation(std::span<const double> first, std::span<const double> second);

} // namespace lamarck::models
