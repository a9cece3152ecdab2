#pragma once

#include "analysis/effects/fits.hpp"

namespace lamarck::analysis {

/// The answer to a question, with what the resamples make of it. On the sample's scale.
struct EffectEstimate {
    double value = 0;
    double reach = 0; ///< Half the width of the 95 % interval.
    double stability = 0;
    double score = 0;          ///< The value in standard errors of the regression.
    bool is_supported = false; ///< It is stable, and the interval excludes zero.

    Change change(const CostScale& scale) const;
};

/// Whether the resample with this number finds that the question's subject has an effect at all.
using IsFound = std::function<bool(std::size_t part)>;

/// The answers to some questions from all rows and from each resample.
class Jackknife {
public:
    /// The sample must outlive it.
    Jackknife(const Sample& sample, const Fits& fits, std::span<const Contrast> contrasts);

    const std::optional<models::Estimate>& in_part(std::size_t part, std::size_t contrast) const
    {
        return m_parts[part][contrast];
    }

    /// The interval is the wider of the regression's and the jackknife's. Nothing if the rows cannot tell.
    std::optional<EffectEstimate> judge(std::size_t contrast, const IsFound& is_found) const;

private:
    const Sample& m_sample;
    Answers m_whole;
    std::vector<Answers> m_parts;
};

} // namespace lamarck::analysis
