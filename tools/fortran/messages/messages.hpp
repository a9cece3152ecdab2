#pragma once

#include "tools/fortran/dataflow/side_effects.hpp"
#include "tools/fortran/symbols/polynomial.hpp"

#include <optional>
#include <vector>

namespace lamarck::tools::fortran {

/// An access, with the subscripts that are known to be the same for all the elements that it touches.
struct Footprint {
    Access access;
    std::vector<std::optional<Polynomial>> subscripts;
};

/// The send or receive of a blocking call. MPI_Sendrecv has one of each.
struct Message {
    Index statement = k_nowhere;
    bool is_receive = false;
    /// The buffer, count, type, partner, tag and communicator.
    std::vector<const Expr*> arguments;
    /// Null for a send.
    const Expr* status = nullptr;
    /// Null where `mpi_f08` lets it be left out.
    const Expr* error = nullptr;
    /// Something may read the status.
    bool needs_status = false;
    /// The memory that is in use until its wait.
    std::vector<Footprint> held;
};

/// Throws IllegalRewrite if the call cannot be made non-blocking.
std::vector<Message> messages_of(SideEffects& side_effects, Index statement);

/// What a statement touches. For a blocking call, give its messages.
std::vector<Footprint> footprints_of(SideEffects& side_effects, Index statement,
                                     std::span<const Message> messages = {});

/// Nothing if a statement with these footprints may run while the message is under way.
std::optional<IllegalRewrite> conflict(const Program& program, const Message& message,
                                       const std::vector<Footprint>& footprints);

/// Set if the program can notice that a message starts earlier or ends later than it did.
std::optional<IllegalRewrite> depends_on_timing(const Program& program);

} // namespace lamarck::tools::fortran
