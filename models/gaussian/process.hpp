#pragma once

#include "models/gaussian/kernel.hpp"
#include "models/gaussian/normal.hpp"
#include "models/points.hpp"

#include <memory>

namespace lamarck::models {

/// Noisy values of a function. They should have about mean 0 and variance 1.
struct Observations {
    Points points;
    std::vector<float> values;
    std::vector<float> samples; ///< How many samples each value is the mean of.

    void add(std::span<const float> point, double value, std::size_t sample_count = 1);
};

/// A Gaussian process given its observations. It works in single precision, which halves the time, and is meant for
/// some hundred observations: making one takes time cubic in their number, and a prediction quadratic.
///
/// Columns beyond the kernel's features are trends: the function has a part that is linear in each, with an unknown
/// slope of variance 1.
class GaussianProcess {
public:
    /// Needs at least one observation, and finite numbers. Adds noise where rounding leaves too little to factorise.
    GaussianProcess(Kernel kernel, Observations observations);
    GaussianProcess(GaussianProcess&& other) noexcept;
    GaussianProcess& operator=(GaussianProcess&& other) noexcept;
    ~GaussianProcess();

    const Observations& observations() const;

    /// The function at each point, without the noise. Many points at once are much cheaper than one at a time.
    std::vector<Normal> predict(const Points& points) const;

    /// Only the means, in time linear in the number of observations.
    std::vector<double> means(const Points& points) const;

    /// The part of an observed value that is put down to noise. Takes constant time.
    double residual(std::size_t observation) const;

    /// The logarithm of the observations' probability density under the kernel.
    double log_likelihood() const;
    KernelGradient likelihood_gradient() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace lamarck::models
