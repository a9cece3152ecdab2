#pragma once

#include "problems/problem.hpp"

namespace lamarck::problems {

/// By the name of a metric or the text of an objective. They only label figures.
using Units = std::map<std::string, std::string, std::less<>>;

/// The `units` of a problem file. Throws InputError.
Units declared_units(const support::JsonField& root);

/// The declared ones, and those of the metrics that lamarck measures itself.
Units units_of(const Problem& problem, const Procedure& procedure);

/// That of its text, or of a product or quotient of metrics: `s·W`. Empty if it is not known.
std::string unit_of(const MetricFormula& formula, const Units& units);

} // namespace lamarck::problems
