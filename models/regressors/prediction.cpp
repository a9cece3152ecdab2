#include "models/regressors/prediction.hpp"

#include "models/regressors/regressors.hpp"
#include "models/summary.hpp"

#include <algorithm>
#include <numeric>

namespace lamarck::models {
namespace {

double tree_prediction(const std::vector<double>& tree, std::span<const double> inputs)
{
    std::size_t node = 0;
    while (tree[node + 2] != 0) {
        const bool is_below = inputs[static_cast<std::size_t>(tree[node])] <= tree[node + 1];
        node = is_below ? node + k_node_size : static_cast<std::size_t>(tree[node + 2]);
    }
    return tree[node + 1];
}

bool is_tree(const std::vector<double>& tree, std::size_t width)
{
    bool is_valid = !tree.empty() && tree.size() % k_node_size == 0;
    for (std::size_t node = 0; is_valid && node < tree.size(); node += k_node_size) {
        const double above = tree[node + 2];
        const bool leads_on = above > static_cast<double>(node) && above < static_cast<double>(tree.size()) &&
                              std::fmod(above, k_node_size) == 0;
        const bool has_input = tree[node] >= 0 && tree[node] < static_cast<double>(width);
        is_valid = !std::isnan(tree[node + 1]) && (above == 0 || (leads_on && has_input));
    }
    return is_valid;
}

} // namespace

std::vector<double> terms_of(std::span<const double> inputs, bool is_quadratic)
{
    std::vector<double> terms{1};
    terms.insert(terms.end(), inputs.begin(), inputs.end());
    for (std::size_t first = 0; is_quadratic && first < inputs.size(); ++first) {
        for (std::size_t second = 0; second <= first; ++second) {
            // Halved, so that the penalty holds curvature back more than slopes.
            terms.push_back(inputs[first] * inputs[second] / 2);
        }
    }
    return terms;
}

double sum_of_terms(const std::vector<double>& coefficients, const std::vector<double>& terms)
{
    return std::inner_product(coefficients.begin(), coefficients.end(), terms.begin(), 0.0);
}

double Regressor::operator()(std::span<const double> inputs) const
{
    if (kind == Kind::network) {
        Units values{};
        Units slopes{};
        return rows.back()[1] + rows.back()[2] * network_output(rows, inputs, values, slopes);
    }
    if (kind == Kind::forest) {
        std::vector<double> predictions(rows.size());
        std::transform(rows.begin(), rows.end(), predictions.begin(),
                       [&](const std::vector<double>& tree) { return tree_prediction(tree, inputs); });
        return median(predictions);
    }
    return sum_of_terms(rows.front(), terms_of(inputs, kind == Kind::quadratic));
}

bool Regressor::takes(std::size_t width) const
{
    const auto all_rows = [&](const auto& is_valid) { return std::all_of(rows.begin(), rows.end(), is_valid); };
    if (kind == Kind::network) {
        return rows.size() == width + 3 && all_rows([](const auto& row) { return row.size() == k_network_units; });
    }
    if (kind == Kind::forest) {
        return !rows.empty() && all_rows([&](const auto& row) { return is_tree(row, width); });
    }
    const std::size_t products = kind == Kind::quadratic ? width * (width + 1) / 2 : 0;
    return rows.size() == 1 && rows.front().size() == 1 + width + products;
}

} // namespace lamarck::models
