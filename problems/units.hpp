#pragma once

#include "problems/problem.hpp"

namespace lamarck::problems {

/// The `units` of a problem file. Throws InputError.
Units declared_units(const support::JsonField& root);

/// The declared ones, those of the metrics that lamarck measures itself, and those that the program has `printed`.
Units units_of(const Problem& problem, const Procedure& procedure, const Units& printed = {});

/// That of its text, or of a product or quotient of metrics: `s·W`. Empty if it is not known.
std::string unit_of(const MetricFormula& formula, const Units& units);

} // namespace lamarck::problems
