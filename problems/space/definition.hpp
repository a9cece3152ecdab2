#pragma once

#include "problems/expressions/expression.hpp"
#include "problems/space/domain.hpp"
#include "problems/values/value.hpp"

#include <optional>
#include <string>
#include <vector>

namespace lamarck::problems {

struct Parameter {
    std::string name;
    Domain domain;
    std::optional<Expression> when; ///< Active where this is true; always, if there is none.
    bool is_virtual = false;        ///< Searched, but never written to a generator's file.
};

struct DerivedOption {
    std::string name;
    Expression formula;
};

/// A space as the problem file gives it.
/// Its expressions are bound to slots in this order: parameters, derived options, fixed options.
struct SpaceDefinition {
    std::vector<Parameter> parameters;
    std::vector<DerivedOption> derived;
    Assignment fixed;
    std::vector<Expression> constraints;
};

} // namespace lamarck::problems
