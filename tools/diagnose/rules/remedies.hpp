#pragma once

#include "tools/diagnose/rules/diagnosis.hpp"

#include <set>

/// From hot spots and rules to findings and their remedies.
namespace lamarck::tools::diagnose {

/// What decides which remedies can be tried, and under which names.
struct RemedyContext {
    std::vector<fortran::Rewrite> rewrites;
    std::set<std::string> families;  ///< Of the compilers that flags can be handed to.
    std::vector<std::string> taken;  ///< Names that no setting's switch may have.
    bool tolerates_rounding = false; ///< The output is compared with a tolerance.
};

/// A remedy as a parameter of the generated problem.
struct Switch {
    /// One value, with the flags and variables that it sets.
    struct Choice {
        problems::Value value;
        std::map<std::string, std::string> flags; ///< By family.
        std::vector<std::string> variables;       ///< As `NAME=value`.

        bool operator==(const Choice&) const = default;
    };

    std::string name;
    std::vector<Choice> choices; ///< Those other than off. A rewrite has only `true`.
    bool is_rewrite = false;
    std::vector<std::string> follows; ///< It is active only where one of these switches is on.
};

/// Tests every rule on each of the diagnosis's spots, and fills in outcomes, findings and tallies. Of spots without a
/// share, only some with findings are kept. Returns the switches of the findings. Throws InputError for a faulty rule.
std::vector<Switch> apply_rules(const std::vector<Rule>& rules, const RemedyContext& context, Diagnosis& diagnosis);

} // namespace lamarck::tools::diagnose
