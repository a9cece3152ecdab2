#pragma once

#include "tools/fortran/syntax/facts.hpp"

#include <optional>
#include <string>
#include <vector>

namespace lamarck::tools::fortran {

enum class RewriteKind {
    /// Reorders the loops of a nest, so that the innermost one has a unit stride.
    interchange,
    /// Reorders the dimensions of arrays, in every declaration and reference.
    permutation,
    /// Makes a run of blocking sends and receives non-blocking, with the waits placed late.
    nonblocking,
    /// Makes a loop of writes one write with an implied do.
    implied_do,
};

/// Why a file or a rewrite is left alone.
struct Refusal {
    std::string file;
    /// Zero where the whole file is meant.
    std::size_t line = 0;
    /// A clause without a full stop, such as "the call of 'update' has unknown effects".
    std::string reason;

    /// "file:line: reason".
    std::string text() const;
};

struct Rewrite {
    /// Unique, and the same whenever the same sources are read. It consists of lower-case letters, digits and
    /// underscores, so it can name a parameter: `interchange_stream_52`, `permute_f`, `nonblocking_exchange_80`,
    /// `implied_do_output_120`.
    std::string name;
    RewriteKind kind = RewriteKind::interchange;
    /// What it does, as in "order the loops j, i, k from the outside in".
    std::string summary;
    /// The code that it speeds up: one loop nest or run of calls, or all the nests that a permutation suits. It belongs
    /// to a hot spot that overlaps one of them.
    std::vector<Place> places;
    /// Set if it is declined.
    std::optional<Refusal> refusal;
    /// The names of permutations. If there are any, this is a follow-up interchange: the nest is in good order until
    /// one of them is made. Offer it with them, whether or not its nest is hot.
    std::vector<std::string> follows;
};

} // namespace lamarck::tools::fortran
