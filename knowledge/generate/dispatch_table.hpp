#pragma once

#include "knowledge/generate/variant_grid.hpp"

namespace lamarck::knowledge {

/// From a family's aspects to settings, for a program that chooses them when it runs. The first row that fits counts.
struct DispatchTable {
    /// The values of a numeric aspect that a row is for, with both ends. They may be infinite.
    struct Range {
        double low = 0;
        double high = 0;

        bool operator==(const Range&) const = default;
    };

    struct Row {
        Aspects labels;
        std::map<std::string, Range> ranges;
        problems::Assignment settings; ///< The active parameters.
        std::string variant;           ///< The aspects that the settings were chosen for.
        bool is_measured = false;      ///< They won a search there; otherwise they are predicted.
    };

    std::string family;
    std::string platform;
    VariantGrid grid;
    std::vector<Row> rows;
    std::vector<std::string> gaps; ///< What has no row, a sentence each.

    support::Json json() const;
};

struct DispatchOptions {
    std::size_t most_variants = 1000;
    double largest_ratio = 3;     ///< Between two numbers that are further apart, settings are predicted for more,
    std::size_t most_between = 3; ///< but for at most this many.
    std::size_t samples = 24;     ///< The points of a row's ranges at which its settings must meet the constraints.
    double reach = 64;            ///< An open range is tried up to this factor beyond the family's numbers.
};

/// A row for each combination of the aspects' values that the `related` problems and the `listed` variants have. It
/// holds the winner where that was tuned on `platform`, and otherwise the family model's recommendation. A number
/// stands for all that are nearer to it than to the next, as far as its settings meet the constraints there.
/// Needs a related problem, whose database is open. Throws InputError if there are too many combinations.
DispatchTable dispatch_table(std::span<const RelatedProblem> related, std::span<const problems::Definition> listed,
                             const std::string& platform, const DispatchOptions& options = {});

} // namespace lamarck::knowledge
