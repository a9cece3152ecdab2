#pragma once

#include "knowledge/aspects/profile.hpp"

namespace lamarck::knowledge {

/// The value of an aspect that a problem does not give, while others do. Every problem has a `platform`.
constexpr std::string_view k_unknown_aspect = problems::k_unknown_platform;

enum class Certainty : std::uint8_t {
    confirmed, ///< Several problems with the aspect have it, and none is best with another value.
    single,    ///< Only one problem has it.
    /// The thesis's `?`: its ranks are neither equal nor adjacent. Also where a problem with the aspect is best with
    /// another value, or fewer than half have it.
    doubtful
};

const std::string& name_of(Certainty certainty);

/// An assignment that belongs to some aspects, with what the problems that have them say.
struct Claim {
    RankedAssignment assignment;
    Certainty certainty = Certainty::single;
    std::vector<std::string> agreeing; ///< By label.
    std::vector<std::string> opposing;
    std::size_t able = 0;      ///< How many could have chosen the value.
    std::size_t far_lower = 0; ///< How many have it at a rank that is not adjacent.
};

struct AspectKnowledge {
    /// Usually one aspect. Several if the problems do not show which of them matters, and none for the whole family.
    Aspects aspects;
    std::vector<Claim> claims;         ///< Best rank first, doubtful ones last.
    std::vector<std::string> disputed; ///< The parameters about whose value pairs disagree.
    std::size_t problems = 0;
    std::size_t pairs = 0; ///< That differ only in this aspect, or share just these.
};

struct Attribution {
    std::vector<Profile> profiles;        ///< All with the same names of aspects.
    std::vector<AspectKnowledge> aspects; ///< Every single one that occurs, and then the combinations with claims.
    AspectOptions options;

    /// Null if no profile has it.
    const AspectKnowledge* find(const Aspects& wanted) const;
};

/// What the profiles that have `aspects` say of an assignment.
Claim weigh_claim(const RankedAssignment& assignment, const Aspects& aspects, const Attribution& attribution);

/// Of two problems that differ in one aspect, an assignment that only one has, or ranks higher, belongs to that one's
/// value of the aspect. Of two that share one aspect, what they have in common belongs to it. Beyond the thesis, what
/// all problems with some aspects have, and none of those explains alone, belongs to them together.
Attribution attribute(std::vector<Profile> profiles, const AspectOptions& options = {});

} // namespace lamarck::knowledge
