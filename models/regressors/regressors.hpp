#pragma once

#include "support/random.hpp"

#include <span>
#include <vector>

/// Learners of one number from a few others. They are made for some hundred examples, and fit in milliseconds.
namespace lamarck::models {

/// At least one. Each input should have a mean of 0 and a deviation of 1. There may be no inputs at all.
struct Examples {
    std::vector<std::vector<double>> inputs; ///< A row for each example.
    std::vector<double> responses;
    std::vector<double> weights; ///< Positive, and 1 in sum.

    std::size_t size() const { return responses.size(); }
    std::size_t width() const { return inputs.front().size(); }
};

/// What was fitted, as plain numbers. They are saved, so what they mean must never change.
struct Regressor {
    enum class Kind { linear, quadratic, network, forest };

    Kind kind = Kind::linear;

    /// A polynomial has one row of coefficients, and a forest a row of nodes for each tree. A network has rows with a
    /// number for each unit: the weights of each input, the biases, the weights in the output, and a row that starts
    /// with the output's bias and the centre and spread of the responses. See prediction.hpp.
    std::vector<std::vector<double>> rows;

    double operator()(std::span<const double> inputs) const;

    /// Whether rows from elsewhere are valid for this many inputs.
    bool takes(std::size_t width) const;
};

struct PolynomialOptions {
    bool is_quadratic = false; ///< With all squares and products.
    double penalty = 0;        ///< On the squared coefficients, against the mean squared error.
    bool is_robust = false;    ///< Errors beyond the median error count linearly (Huber).
    int reweightings = 4;      ///< The iterations of a robust fit.
};

/// Weighted least squares with an intercept.
Regressor fit_polynomial(const Examples& examples, const PolynomialOptions& options);

struct NetworkOptions {
    int epochs = 80;                  ///< Steps of Adam, each on all examples.
    double learning_rate = 0.06;      ///< Of the first step. It falls linearly to zero.
    double weight_decay = 0.01;       ///< The L2 penalty on the weights.
    double square_errors_below = 0.3; ///< Errors beyond this share of the responses' spread count linearly.
};

/// One hidden layer beside a linear part, with weight decay and a robust loss.
Regressor fit_network(const Examples& examples, support::Random& random, const NetworkOptions& options = {});

struct ForestOptions {
    std::size_t fewest_rows_to_cut = 3; ///< A node with fewer examples is a leaf.
    std::size_t cuts_tried = 6;         ///< A node takes the best of this many random cuts.
    std::size_t deepest_node = 30;      ///< A node at this depth is a leaf.
};

/// The median of trees that each take the best of some random cuts (Geurts, Ernst and Wehenkel).
Regressor fit_forest(const Examples& examples, std::size_t trees, support::Random& random,
                     const ForestOptions& options = {});

} // namespace lamarck::models
