#pragma once

#include "tools/fortran/syntax/expression.hpp"

#include <optional>
#include <string_view>

namespace lamarck::tools::fortran {

/// An intrinsic function that has no effect but its result.
struct Intrinsic {
    enum class Kind {
        elemental,
        /// It asks about its first argument without reading the values.
        inquiry,
        /// It makes one value of an array, unless it is given a dimension.
        reduction,
        scalar,
        array,
    };

    Kind kind = Kind::elemental;
    /// Unknown stands for the type of the first argument.
    Type result = Type::unknown;
};

std::optional<Intrinsic> intrinsic_named(std::string_view name);

/// True if `expr` is a resolved call of an intrinsic of this kind.
bool calls_intrinsic(const Expr& expr, Intrinsic::Kind kind);

/// True if `call` goes to MPI and not to a routine of the program.
bool calls_mpi(const Expr& call);

/// True for the calls that send or receive one message and return when their buffer is free.
bool calls_blocking_mpi(const Expr& call);

} // namespace lamarck::tools::fortran
