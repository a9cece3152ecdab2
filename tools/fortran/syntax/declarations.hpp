#pragma once

#include "tools/fortran/syntax/program.hpp"

namespace lamarck::tools::fortran {

/// Reads a type such as `real(dp)` into `symbol`, if one comes next. Its kind and length are added to `parts`.
bool parse_type(Cursor& cursor, Symbol& symbol, std::vector<Expr>& parts);

enum class Specified {
    /// It is no specification, and the cursor has not moved.
    no,
    fully,
    /// Like `data` and `equivalence`, it is known only by its keyword and the names in it.
    by_words,
};

/// Reads a specification statement, and enters what it declares in its scope. Throws UnknownSyntax.
Specified parse_specification(Cursor& cursor, Statement& statement, Index index);

} // namespace lamarck::tools::fortran
