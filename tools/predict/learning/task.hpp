#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace lamarck::tools::predict {

enum class Quantity { time, power };

/// What is known of a case on the source platform. What was not recorded is NaN.
struct Observation {
    std::vector<double> counters;
    double time = 0;
    double power = 0;

    double of(Quantity quantity) const { return quantity == Quantity::time ? time : power; }
};

/// Cases measured on both platforms, from which one quantity on the target is to be learnt.
struct Task {
    struct Pair {
        std::size_t kernel = 0; ///< They are numbered from 0 without gaps, and a kernel's pairs are adjacent.
        Observation source;
        double target = 0;
    };

    Quantity quantity = Quantity::time;
    bool has_base = true; ///< Every pair has the quantity on the source too, so there is a ratio to learn.
    std::vector<Pair> pairs;

    std::size_t kernels() const { return pairs.empty() ? 0 : pairs.back().kernel + 1; }
};

/// Positions among a task's pairs, in rising order.
using Rows = std::vector<std::size_t>;

/// The numbers that models choose from: the counters, the time, the power, and each counter divided by the time.
/// Saved models hold positions among them.
class Inputs {
public:
    explicit Inputs(std::size_t counters) : m_counters(counters) {}

    std::size_t size() const { return 2 * m_counters + 2; }
    std::size_t position_of(Quantity quantity) const { return m_counters + (quantity == Quantity::time ? 0 : 1); }
    bool is_counter(std::size_t input) const { return input < m_counters; }

    double value(std::size_t input, const Observation& source) const
    {
        return input < m_counters        ? source.counters[input]
               : input == m_counters     ? source.time
               : input == m_counters + 1 ? source.power
                                         : source.counters[input - m_counters - 2] / source.time;
    }

    std::string name(std::size_t input, std::span<const std::string> counters) const
    {
        return input < m_counters        ? counters[input]
               : input == m_counters     ? "time"
               : input == m_counters + 1 ? "power"
                                         : counters[input - m_counters - 2] + "/time";
    }

private:
    std::size_t m_counters;
};

} // namespace lamarck::tools::predict
