#pragma once

#include "tools/project/compiler.hpp"

namespace lamarck::tools::flags {

/// Flags that exclude each other, and become one parameter. The baseline uses none of them.
struct FlagGroup {
    enum class Use {
        always,
        one_source,   ///< Only where the whole program is one file.
        many_sources, ///< Only where it may be several.
        exact_math,   ///< Keeps the results of a baseline that has no fused multiply-add.
        fused_math,   ///< Replaces exact_math if the baseline has fused multiply-add, or results may change.
        fast_math,    ///< Changes floating-point results or errors, and is opt-in.
    };

    std::string name;
    project::Words values; ///< Each is one or more flags.
    Use use = Use::always;
    std::string needs; ///< An earlier group, without which this one has no effect.
};

/// The flags that are worth trying, apart from the optimisation level. No version of a compiler takes them all.
std::vector<FlagGroup> catalogue(project::Family family);

} // namespace lamarck::tools::flags
