#include "models/regressors/prediction.hpp"
#include "models/regressors/regressors.hpp"
#include "support/parallel.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace lamarck::models {
namespace {

using Tree = std::vector<double>;

class TreeBuilder {
public:
    TreeBuilder(const Examples& examples, support::Random& random, const ForestOptions& options)
        : m_examples(examples), m_random(random), m_options(options)
    {
    }

    Tree grow()
    {
        std::vector<std::size_t> rows(m_examples.size());
        std::iota(rows.begin(), rows.end(), 0);
        Tree tree;
        branch(rows, 0, tree);
        return tree;
    }

private:
    struct Sums {
        double weight = 0;
        double response = 0;
    };

    struct Cut {
        std::size_t input = 0;
        double value = 0;
        double gain = 0;
    };

    Cut try_cut(std::span<const std::size_t> rows, const Sums& all)
    {
        Cut cut{m_random.below(m_examples.width())};
        double low = m_examples.inputs[rows.front()][cut.input];
        double high = low;
        for (const std::size_t row : rows) {
            low = std::min(low, m_examples.inputs[row][cut.input]);
            high = std::max(high, m_examples.inputs[row][cut.input]);
        }
        cut.value = low + m_random.unit() * (high - low);
        if (cut.value >= high) {
            return cut;
        }
        Sums below;
        for (const std::size_t row : rows) {
            const double weight =
                static_cast<double>(m_examples.inputs[row][cut.input] <= cut.value) * m_examples.weights[row];
            below.weight += weight;
            below.response += weight * m_examples.responses[row];
        }
        const double excess = below.response - below.weight * all.response / all.weight;
        cut.gain = below.weight < all.weight ? excess * excess / (below.weight * (all.weight - below.weight)) : 0;
        return cut;
    }

    void branch(std::span<std::size_t> rows, std::size_t depth, Tree& tree)
    {
        Sums all;
        for (const std::size_t row : rows) {
            all.weight += m_examples.weights[row];
            all.response += m_examples.weights[row] * m_examples.responses[row];
        }
        Cut best;
        const bool may_cut =
            rows.size() >= m_options.fewest_rows_to_cut && depth < m_options.deepest_node && m_examples.width() > 0;
        for (std::size_t attempt = 0; may_cut && attempt < m_options.cuts_tried; ++attempt) {
            const Cut cut = try_cut(rows, all);
            best = cut.gain > best.gain ? cut : best;
        }
        tree.insert(tree.end(),
                    {static_cast<double>(best.input), best.gain > 0 ? best.value : all.response / all.weight, 0});
        const std::size_t above = tree.size() - 1;
        if (best.gain > 0) {
            const auto middle = std::partition(rows.begin(), rows.end(), [&](std::size_t row) {
                return m_examples.inputs[row][best.input] <= best.value;
            });
            branch({rows.begin(), middle}, depth + 1, tree);
            tree[above] = static_cast<double>(tree.size());
            branch({middle, rows.end()}, depth + 1, tree);
        }
    }

    const Examples& m_examples;
    support::Random& m_random;
    const ForestOptions& m_options;
};

} // namespace

Regressor fit_forest(const Examples& examples, std::size_t trees, support::Random& random, const ForestOptions& options)
{
    const std::uint64_t seed = random.below(std::numeric_limits<std::uint32_t>::max());
    std::vector<Tree> forest(trees);
    support::parallel_for(trees, [&](std::size_t tree) {
        support::Random stream(seed, tree);
        forest[tree] = TreeBuilder(examples, stream, options).grow();
    });
    return {Regressor::Kind::forest, std::move(forest)};
}

} // namespace lamarck::models
