#include "tools/predict/learning/leakage.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace lamarck::tools::predict {
namespace {

constexpr std::size_t k_fewest_pairs_to_leak = 4;

/// Tables round such columns to two or three digits.
constexpr double k_leak_tolerance = 0.02;

/// A formula that is the same for all pairs within this factor fits too many columns.
constexpr double k_least_leak_spread = 1.2;

using Formula = std::function<double(const Task::Pair&)>;

bool varies(const Task& task, const Formula& formula)
{
    const double first = formula(task.pairs.front());
    return std::any_of(task.pairs.begin(), task.pairs.end(), [&](const Task::Pair& pair) {
        return std::max(std::abs(formula(pair) / first), std::abs(first / formula(pair))) > k_least_leak_spread;
    });
}

/// Apart from the sign and a power of ten, which percentages and units bring.
bool follows(const Task& task, std::size_t counter, const Formula& formula)
{
    double scale = 0;
    std::size_t pairs = 0;
    for (const Task::Pair& pair : task.pairs) {
        const double value = pair.source.counters[counter];
        const double computed = formula(pair);
        if (std::isnormal(value) && std::isnormal(computed)) {
            const double ratio = value / computed;
            scale = pairs++ > 0 ? scale : std::copysign(std::pow(10, std::round(std::log10(std::abs(ratio)))), ratio);
            if (std::abs(ratio / scale - 1) > k_leak_tolerance) {
                return false;
            }
        }
    }
    return pairs >= k_fewest_pairs_to_leak && 2 * pairs > task.pairs.size() && varies(task, formula);
}

} // namespace

std::vector<std::size_t> leaking_counters(const Task& task)
{
    using Pair = Task::Pair;
    const auto own = [&](const Pair& pair) { return pair.source.of(task.quantity); };
    const Formula ratio = [&](const Pair& pair) { return pair.target / own(pair); };
    // With a constant ratio, what follows from the target follows from the source too.
    if (task.pairs.empty() || (task.has_base && !varies(task, ratio))) {
        return {};
    }
    std::vector<Formula> formulas{ratio,
                                  [&](const Pair& pair) { return 1 / ratio(pair); },
                                  [&](const Pair& pair) { return 1 - ratio(pair); },
                                  [&](const Pair& pair) { return 1 / ratio(pair) - 1; },
                                  [&](const Pair& pair) { return own(pair) - pair.target; },
                                  [](const Pair& pair) { return pair.target; },
                                  [](const Pair& pair) { return 1 / pair.target; }};
    const std::size_t counters = task.pairs.front().source.counters.size();
    for (std::size_t amount = 0; amount < counters; ++amount) {
        formulas.emplace_back([amount](const Pair& pair) { return pair.source.counters[amount] / pair.target; });
    }
    std::vector<std::size_t> leaking;
    for (std::size_t counter = 0; counter < counters; ++counter) {
        if (std::any_of(formulas.begin(), formulas.end(),
                        [&](const Formula& one) { return follows(task, counter, one); })) {
            leaking.push_back(counter);
        }
    }
    return leaking;
}

} // namespace lamarck::tools::predict
