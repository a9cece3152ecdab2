#include "analysis/relevance/clustering.hpp"

#include <algorithm>
#include <functional>

namespace lamarck::analysis {

std::vector<int> single_link_classes(std::span<const double> figures, int classes)
{
    std::vector<double> falling(figures.begin(), figures.end());
    std::sort(falling.begin(), falling.end(), std::greater());
    falling.erase(std::unique(falling.begin(), falling.end()), falling.end());

    // Merging the closest neighbours until k classes are left is the same as cutting at the k - 1 widest gaps.
    struct Gap {
        double width;
        double above;
    };
    std::vector<Gap> gaps;
    for (std::size_t index = 1; index < falling.size(); ++index) {
        gaps.push_back({falling[index - 1] - falling[index], falling[index - 1]});
    }
    std::stable_sort(gaps.begin(), gaps.end(), [](const Gap& a, const Gap& b) { return a.width > b.width; });
    gaps.resize(std::min(gaps.size(), static_cast<std::size_t>(classes - 1)));

    std::vector<int> result;
    for (const double figure : figures) {
        const auto cuts = std::count_if(gaps.begin(), gaps.end(), [&](const Gap& gap) { return figure < gap.above; });
        result.push_back(static_cast<int>(cuts));
    }
    return result;
}

} // namespace lamarck::analysis
