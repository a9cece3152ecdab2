#pragma once

#include "ga/strategy/guided_options.hpp"
#include "models/gaussian/learner.hpp"
#include "problems/space/space.hpp"

namespace lamarck::ga::guided {

/// Turns configurations into the features of the model, and gives its priors.
class Encoding {
public:
    /// The space must outlive the encoding.
    explicit Encoding(const problems::Space& space, std::optional<problems::Configuration> baseline = {},
                      const EncodingOptions& options = {});

    const problems::Space& space() const { return m_space; }
    std::size_t width() const { return m_features.size(); }

    /// The number of parameters that have more than one value.
    std::size_t choices() const { return m_choices; }

    /// The usual number of choices over this space's. Below 1 the space is wide, and about this share of them matter.
    float usual_share() const
    {
        return m_options.usual_choices / static_cast<float>(std::max<std::size_t>(m_choices, 1));
    }

    std::vector<float> point_of(const problems::Configuration& configuration) const;
    models::KernelPrior prior(bool is_deterministic) const;

    /// How much worse than others a configuration looks by rules of thumb: hardware likes powers of two, and many
    /// options are best at one of their ends. Each size that is no power of two adds 1.
    double prior_mean(const problems::Configuration& configuration) const;

    /// In how many parameters it differs from the baseline, whose values somebody had reasons to choose. In a wide
    /// space, where few parameters matter, each counts less than 1.
    double departure(const problems::Configuration& configuration) const;

    /// The kernel with the weights of each parameter's features multiplied by its factor.
    models::Kernel scaled(models::Kernel kernel, std::span<const double> factors) const;

    /// For each parameter, the weight that the kernel gives to its features.
    std::vector<double> relevance(const models::Kernel& kernel) const;

private:
    enum class Kind : std::uint8_t { label, position, smooth_position, power_of_two, zero, activity };

    struct Feature {
        problems::Slot slot = 0;
        Kind kind = Kind::label;
        float weight = 0; ///< The likeliest, in a space of the usual width.
        bool sets_zero_apart = false;
    };

    void add_features(problems::Slot slot);
    float value_of(const Feature& feature, problems::Gene gene) const;

    const problems::Space& m_space;
    std::optional<problems::Configuration> m_baseline;
    EncodingOptions m_options;
    std::vector<Feature> m_features;
    std::size_t m_choices = 0;
};

} // namespace lamarck::ga::guided
