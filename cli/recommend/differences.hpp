#pragma once

#include "problems/values/value.hpp"

namespace lamarck::cli {

/// The values in which a candidate differs from the choice.
inline std::string describe_differences(const problems::Assignment& candidate, const problems::Assignment& choice)
{
    problems::Assignment changed;
    for (const auto& [name, value] : candidate) {
        if (!(choice.get(name) == value)) {
            changed.set(name, value);
        }
    }
    return changed.empty() ? "the recommended one" : changed.str();
}

} // namespace lamarck::cli
