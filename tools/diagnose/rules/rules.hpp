#pragma once

#include "problems/goal.hpp"
#include "tools/fortran/syntax/rewrite.hpp"

#include <map>
#include <variant>

namespace lamarck::tools::diagnose {

constexpr std::uint64_t k_max_rule_bytes = 4U << 20U;

/// Compiler flags or variables. Their templates may mention `{value}` and the metrics of the whole program.
struct Setting {
    std::string name;
    std::map<std::string, std::string> flags; ///< By family of compilers: `gcc` or `clang`.
    std::map<std::string, std::string> variables;
    std::vector<problems::Value> values; ///< To search among. None for a plain switch.
    bool is_inexact = false;             ///< It changes floating-point results.
};

struct Advice {
    std::string text;
};

struct RemedySpec {
    std::variant<fortran::RewriteKind, Setting, Advice> remedy;
    std::optional<problems::MetricFormula> condition;
};

struct Rule {
    enum class Scope { inner_loop, loop, hot_spot, program };

    std::string name;
    std::string title;
    std::string explanation;
    Scope scope = Scope::hot_spot;
    std::vector<problems::MetricFormula> conditions; ///< The first that lacks no metric decides.
    problems::Assignment thresholds;
    std::vector<RemedySpec> remedies;
};

struct RuleText {
    std::string text;
    std::string source; ///< For messages.
};

/// Each file adds rules to those before it, changes single keys and thresholds of theirs, or removes them with null.
/// Throws InputError that names file, line, value and remedy.
std::vector<Rule> read_rules(const std::vector<RuleText>& files);

/// The result of testing a rule on one hot spot's metrics.
struct RuleOutcome {
    enum class Result { fired, not_fired, not_applicable };

    std::string rule;
    Result result = Result::not_applicable;
    std::string condition;            ///< The one that decided.
    problems::Assignment evidence;    ///< The metrics that it read.
    std::vector<std::string> missing; ///< If it is not applicable: the fewest metrics that a condition lacks.
};

/// In the order of the enumeration.
const std::vector<std::string>& result_names();

/// Throws InputError if the rule computes with a text.
RuleOutcome evaluate_rule(const Rule& rule, const problems::Assignment& metrics);

/// Whether the remedy has no condition, or one that holds.
bool condition_holds(const RemedySpec& spec, const Rule& rule, const problems::Assignment& metrics);

} // namespace lamarck::tools::diagnose
