#pragma once

#include "evaluator/process/confinement.hpp"
#include "support/descriptor.hpp"

namespace lamarck::evaluator {

/// Forbids writing to a confinement's protected paths. Since the copy cannot take the tree's place, it also forbids
/// reading those files of the tree that would not be the same in the copy, such as an old library.
///
/// Landlock's rules only allow, and hold for all below a folder. So the folders above a protected path get none, and
/// no entry can be made in or removed from them.
class LandlockRuleset {
public:
    static bool is_available();

    /// Throws std::system_error.
    explicit LandlockRuleset(const Confinement& confinement);

    /// As Sandbox::enter().
    bool enter() const noexcept;

private:
    support::Descriptor m_ruleset;
};

} // namespace lamarck::evaluator
