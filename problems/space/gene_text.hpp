#pragma once

#include "problems/space/domain.hpp"

namespace lamarck::problems {

/// Rounding errors do not count, and 0 and 1 also stand for false and true.
std::optional<Gene> gene_from_number(const Domain& domain, double number);

/// The gene that a person means by `text`: `TRUE` is true, `4.0` is 4, and letter case matters only where it must.
std::optional<Gene> gene_from_text(const Domain& domain, std::string_view text);

} // namespace lamarck::problems
