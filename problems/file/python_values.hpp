#pragma once

#include "problems/values/value.hpp"

namespace lamarck::problems {

constexpr std::size_t k_max_values_length = 262'144;
constexpr std::size_t k_max_listed_values = 100'000;
constexpr std::size_t k_max_values_steps = 5'000'000;

/// Evaluates the Python with which T1 files give a parameter's values: lists and tuples, `range`, `list`, `tuple`,
/// `sorted`, comprehensions and `+`, around our own expressions. Nothing in it can run other code.
class ValueLists {
public:
    /// The limits on steps and values hold for all calls together. Throws InputError that starts with `place`.
    std::vector<Value> evaluate(const std::string& text, const std::string& place);

private:
    std::size_t m_steps = 0;
    std::size_t m_values = 0;
};

} // namespace lamarck::problems
