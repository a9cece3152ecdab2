#pragma once

#include "models/gaussian/process.hpp"

namespace lamarck::models {

/// The prior of a kernel. All its numbers are positive.
struct KernelPrior {
    Kernel likeliest;

    /// How firmly a weight resists falling below its likeliest value. At 2 nearly all features keep some weight; at 0.1
    /// most of them drop out, and the few that the observations call for stand out.
    float concentration = 2;
};

/// The learner takes Adam steps on the logarithms of the kernel's numbers.
struct KernelLearnerOptions {
    float learning_rate = 0.3F;               ///< About the size of a step.
    float mean_rate = 0.5F;                   ///< The weight of a new gradient in their running mean: 1 - beta1.
    float square_rate = 0.1F;                 ///< The same for their squares: 1 - beta2.
    float negligible_slope = 0.03F;           ///< Adam's epsilon. Gradients below it give smaller steps.
    float smallest = 1e-7F;                   ///< The lower limit of every number of the kernel.
    float largest = 30;                       ///< The upper limit.
    float least_noise = 1e-4F;                ///< The lower limit of the noise, which single precision needs.
    float scale_spread = 1;                   ///< The prior deviation of the logarithms of `amplitude` and `additive`.
    float noise_spread = 1.5F;                ///< The prior deviation of the logarithm of `noise`.
    float extra_concentration_upwards = 0.4F; ///< Added to the prior's concentration for weights that rise.
};

/// Moves a kernel towards the most probable one, a step at a time. Where observations come one by one, a few steps
/// after each are enough, at a small part of the cost of a fit from scratch.
class KernelLearner {
public:
    explicit KernelLearner(KernelPrior prior, const KernelLearnerOptions& options = {});

    const Kernel& kernel() const { return m_kernel; }

    /// `likelihood` is the gradient of a process with the present kernel.
    void step(const KernelGradient& likelihood);

private:
    /// Adam's running means of one gradient and of its square.
    struct Moments {
        float mean = 0;
        float square = 0;
    };

    void update(float& value, float slope, Moments& moments) const;

    KernelLearnerOptions m_options;
    KernelPrior m_prior;
    Kernel m_kernel;
    std::vector<Moments> m_weights;
    Moments m_amplitude;
    Moments m_additive;
    Moments m_noise;
    float m_bias_correction = 0; ///< The running mean of 1, which corrects for the others' start at zero.
};

} // namespace lamarck::models
