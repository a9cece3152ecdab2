#include "problems/expressions/expression.hpp"
#include "support/encoding.hpp"
#include "tests/fuzz/target.hpp"

#include <array>
#include <limits>

namespace lamarck::fuzz {
namespace {

using problems::Value;

const Target k_expression("expression", [](const std::string& input) {
    const std::array values{Value(),     Value(3),      Value(0),     Value(-2.5),
                            Value(true), Value("text"), Value(1e308), Value(std::numeric_limits<std::int64_t>::min())};
    const problems::Expression expression(support::to_valid_utf8(support::decode_text(input, "f")), "place",
                                          [&](const std::string& name) { return name.back() % values.size(); });
    require(expression.violation(values) >= 0, "a violation is a number that is not negative");
    for (const problems::Expression& part : expression.conjuncts()) {
        part.violation(values);
    }
    expression.holds(values);
});

} // namespace
} // namespace lamarck::fuzz
