#pragma once

#include "tools/project/compiler.hpp"

namespace lamarck::tools::flags {

/// A choice among flags. Giving none of them is a choice too, and is the baseline's.
struct FlagGroup {
    enum class Use {
        always,
        one_source,   ///< Only where the whole program is one file.
        many_sources, ///< Only where it may be several.
        exact_math,   ///< Keeps the results of a baseline that has no fused multiply-add.
        fused_math,   ///< Takes its place where the baseline has that already, or results may change.
        fast_math,    ///< Changes floating-point results or errors, and is opt-in.
    };

    std::string name;
    project::Words values; ///< Each is one or more flags.
    Use use = Use::always;
    std::string needs; ///< An earlier knob, without which this one does nothing.
};

/// The flags that are worth trying, apart from the optimisation level. No version of a compiler takes them all.
std::vector<FlagGroup> catalogue(project::Family family);

} // namespace lamarck::tools::flags
