#pragma once

#include <cstdint>
#include <vector>

namespace lamarck::analysis {

/// Changes are differences between logarithms of the baseline's cost.
struct MachineSpeedOptions {
    double least_change = 0.03; ///< A smaller change is not corrected for.
    double least_step = 0.15;   ///< A smaller change between two checks counts as gradual.
    double least_bend = 0.01;   ///< A check may lie this far off a fitted line, beyond its noise.
    double sigmas = 3;          ///< The standard errors that noise explains.
};

/// How the machine's speed has changed over a sequence of evaluations, as the baseline's runs among them show.
class MachineSpeed {
public:
    /// Runs of the baseline that followed each other.
    struct Check {
        std::int64_t position = 0; ///< In the sequence.
        std::vector<double> costs;
    };

    /// The checks are in order, and none is empty. `noise` is the relative spread of runs.
    MachineSpeed(const std::vector<Check>& checks, double noise, const MachineSpeedOptions& options = {});

    /// By more than the noise explains.
    bool has_changed() const { return m_has_changed; }

    /// What a cost measured there is to be multiplied with, to be what it would have been at first.
    double correction_at(std::int64_t position) const;

    /// Whether it lies between two checks whose costs differ so much that the speed at that moment is not known.
    bool is_at_step_change(std::int64_t position) const;

    /// Whether two costs of the baseline differ by more than the noise explains.
    static bool differ(double before, double after, double noise, const MachineSpeedOptions& options = {});

private:
    struct Point {
        double position = 0;
        double level = 0; ///< The logarithm of the median cost's size.
        double runs = 0;
        double fitted = 0;
    };

    void fit(std::size_t first, std::size_t last);
    /// The first point after that position, but neither the very first nor beyond the last.
    std::size_t next_point(std::int64_t position) const;

    MachineSpeedOptions m_options;
    double m_noise;
    std::vector<Point> m_points;
    bool m_has_changed = false;
};

} // namespace lamarck::analysis
