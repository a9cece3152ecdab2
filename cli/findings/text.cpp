#include "cli/findings/text.hpp"

#include "cli/printing/output.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::cli {
using analysis::Effects;
using analysis::Findings;
using analysis::Influence;
using analysis::LevelEffect;
using analysis::ParameterEffect;
using support::with_separators;
namespace {

using TextRows = std::vector<std::vector<std::string>>;

constexpr std::size_t k_interactions_shown = 5;
constexpr std::size_t k_paragraph_width = 110;

/// If the regression explains less of the variance than this, the text says so.
constexpr double k_fair_explanation = 0.7;

std::string amount_text(double amount, bool is_relative)
{
    if (!is_relative) {
        return figure(std::abs(amount));
    }
    return fmt::format("{:.{}f} %", 100 * std::abs(amount), std::abs(amount) < 0.0995 ? 1 : 0);
}

std::string change_text(double change, bool is_relative)
{
    return (change < 0 ? "-" : "+") + amount_text(change, is_relative);
}

std::string interval_text(const models::Interval& interval, bool is_relative)
{
    return change_text(interval.low, is_relative) + " to " + change_text(interval.high, is_relative);
}

std::string share_text(double share)
{
    return fmt::format("{:.0f} %", 100 * share);
}

void print_list(const std::string& heading, const std::vector<std::string>& items)
{
    if (items.empty()) {
        return;
    }
    print("\n" + heading);
    std::string line;
    for (const std::string& item : items) {
        if (!line.empty() && line.size() + item.size() > k_paragraph_width) {
            print("  " + line + ",");
            line.clear();
        }
        line += (line.empty() ? "" : ", ") + item;
    }
    print("  " + line);
}

void print_section(const std::string& heading, const TextRows& rows)
{
    if (rows.size() > 1) {
        print("\n" + heading);
        print_table(rows, "  ");
    }
}

std::string method_text(const Effects& effects)
{
    switch (effects.resampling) {
    case analysis::Resampling::searches:
        return fmt::format("Stability is from resampling {} searches or populations. They are independent unless one "
                           "began from another's results.",
                           effects.units);
    case analysis::Resampling::populations:
        return fmt::format("Stability is from resampling {} populations that shared what they learnt, which is weaker "
                           "than independent searches.",
                           effects.units);
    case analysis::Resampling::stretches:
        return "Stability is from resampling stretches of the history: a weaker method, for lack of three independent "
               "searches of similar size.";
    default:
        return "Stability is from resampling imported trials: a weaker method, for lack of three independent searches "
               "of similar size.";
    }
}

/// Says in how many trials a parameter was active or fixed, if it was not searched in all.
std::string coverage_text(const ParameterEffect& effect, std::size_t trials)
{
    std::vector<std::string> notes;
    if (effect.inactive > 0) {
        notes.push_back("active in " + with_separators(trials - effect.inactive));
    }
    if (effect.fixed > 0) {
        notes.push_back("fixed in " + with_separators(effect.fixed));
    }
    return notes.empty() ? "" : support::join(notes, " and ") + " of " + with_separators(trials);
}

class FindingsPrinter {
public:
    FindingsPrinter(const results::Selection& selection, const Findings& findings, bool is_complete)
        : m_problem(selection.problem), m_findings(findings), m_effects(*findings.effects), m_is_complete(is_complete)
    {
    }

    void print_all() const
    {
        print_method();
        print_ranking();
        print_values();
        print_interactions();
        print_list("Do not matter (with the largest effect that the data leaves possible):", items(Influence::inert));
        print_list("Undecided (the data shows no effect, but leaves one of this size possible):",
                   items(Influence::undecided));
        print_list("Never varied (inactive or fixed in every working trial):", items(Influence::untested));
    }

private:
    std::string amount(double value) const { return amount_text(value, m_effects.is_relative); }
    const std::string& objective() const { return m_problem.goal.objective.formula.text(); }

    void print_method() const
    {
        if (const auto& threshold = m_findings.relevance.threshold) {
            print(fmt::format("Good trials: the best {}, with {} = {} or better.", with_separators(threshold->trials),
                              objective(), figure(m_problem.goal.cost_of(threshold->cost))));
        }
        print(fmt::format("Effects are from a regression on {}{} trials, which explains {} of their variance{}.",
                          m_effects.modelled < m_findings.working ? "a sample of " : "",
                          with_separators(m_effects.modelled), share_text(m_effects.explained),
                          m_effects.explained < k_fair_explanation ? "; the rest is noise, or too intricate for it"
                                                                   : ""));
        print(method_text(m_effects));
    }

    /// `value` is the one that the heuristics chose, which can owe its place to interactions among the best trials.
    std::string note_on(const ParameterEffect& effect, problems::Value value = {}) const
    {
        std::vector<std::string> notes;
        for (const LevelEffect& level : effect.levels) {
            if (level.level.value == value && level.against == effect.best && level.change &&
                level.change->is_supported) {
                notes.push_back("over all trials, " + effect.levels[level.against].level.str() + " is better");
            }
        }
        if (effect.rival) {
            notes.push_back("cannot be told from " + m_problem.space.parameters()[*effect.rival].name);
        }
        if (const std::string coverage = coverage_text(effect, m_findings.trials); !coverage.empty()) {
            notes.push_back(coverage);
        }
        return support::join(notes, "; ");
    }

    void print_ranking() const
    {
        TextRows rows{{"points", "published", "assignment", "effect", "stability"}};
        std::vector<std::string> constants;
        for (const analysis::Score& score : m_findings.relevance.scores) {
            const ParameterEffect& effect = m_effects.of(score.name);
            const std::string assignment = problems::Assignment({{score.name, score.value}}).str();
            if (score.is_constant) {
                constants.push_back(assignment);
            } else if (score.is_supported) {
                rows.push_back({std::to_string(score.points),
                                std::to_string(m_findings.published.find(score.name)->points), assignment,
                                effect.best ? amount(effect.size) : "?", share_text(effect.stability),
                                note_on(effect, score.value)});
            }
        }
        print_section("What matters (effect: how much worse its worst value is than its best):", rows);
        if (rows.size() == 1) {
            print("\nThe data shows no parameter that matters.");
        }
        print_list("Constants (the same in every working trial, so their effect is unknown):", constants);
    }

    std::vector<std::string> value_row(const ParameterEffect& effect, std::size_t index) const
    {
        const LevelEffect& level = effect.levels[index];
        std::vector<std::string> row{index == 0 ? effect.name : "", level.level.str(), with_separators(level.trials)};
        if (index == effect.best) {
            row.emplace_back(effect.influence == Influence::matters ? "best" : "reference");
        } else if (level.change) {
            row.insert(row.end(),
                       {change_text(level.change->interval.estimate, m_effects.is_relative),
                        interval_text(level.change->interval, m_effects.is_relative),
                        share_text(level.change->stability), level.change->is_supported ? "" : "not supported"});
        } else {
            row.insert(row.end(), {"?", "", "", level.failures == level.trials ? "all failed" : "too little data"});
        }
        return row;
    }

    void print_values() const
    {
        TextRows rows{{"parameter", "value", "trials", "effect", "95 % interval", "stability"}};
        for (const ParameterEffect& effect : m_effects.parameters) {
            const bool is_shown = m_is_complete || effect.influence <= Influence::entangled;
            for (std::size_t index = 0; is_shown && index < effect.levels.size(); ++index) {
                rows.push_back(value_row(effect, index));
            }
        }
        print_section(
            fmt::format("Effect on {} of each value in place of the best one, averaged over the trials:", objective()),
            rows);
    }

    void print_interactions() const
    {
        const auto move = [](const analysis::Interaction::Move& one) {
            return fmt::format("{}: {} -> {}", one.name, one.from.str(), one.to.str());
        };
        TextRows rows{{"change", "together with", "effect", "95 % interval", "stability"}};
        for (const analysis::Interaction& one : m_effects.interactions) {
            if (m_is_complete || rows.size() <= k_interactions_shown) {
                rows.push_back({move(one.first), move(one.second),
                                change_text(one.change.interval.estimate, m_effects.is_relative),
                                interval_text(one.change.interval, m_effects.is_relative),
                                share_text(one.change.stability)});
            }
        }
        print_section("Strongest interactions (the effect of both changes, beyond that of each alone):", rows);
    }

    std::vector<std::string> items(Influence influence) const
    {
        std::vector<std::string> items;
        for (const ParameterEffect& effect : m_effects.parameters) {
            if (effect.influence != influence) {
                continue;
            }
            std::string note = effect.bound ? amount(*effect.bound) : effect.levels.empty() ? "" : "too few trials";
            if (const std::string more = note_on(effect); !more.empty()) {
                note += (note.empty() ? "" : "; ") + more;
            }
            items.push_back(effect.name + (note.empty() ? "" : " (" + note + ")"));
        }
        return items;
    }

    const problems::Problem& m_problem;
    const Findings& m_findings;
    const Effects& m_effects;
    bool m_is_complete;
};

void print_failure_rules(const Findings& findings)
{
    const auto rate = [](std::size_t failures, std::size_t trials) {
        return with_separators(failures) + " of " + with_separators(trials);
    };
    TextRows rows{{"assignment", "failed", "without it", "mostly"}};
    for (const analysis::FailureRule& failure_rule : findings.failure_rules) {
        std::vector<std::string> parts;
        parts.reserve(failure_rule.parts.size());
        for (const analysis::FailureRule::Part& part : failure_rule.parts) {
            parts.push_back(part.name + "=" + part.level.str());
        }
        rows.push_back({support::join(parts, " and "), rate(failure_rule.failures, failure_rule.trials),
                        rate(failure_rule.other_failures, failure_rule.other_trials), name_of(failure_rule.status)});
    }
    print_section("Failures (each line leaves out the trials of those above it):", rows);
    if (findings.failure_rules.empty() && findings.working < findings.trials) {
        print(fmt::format("\nFailures: {}, and no assignment stands out among them.",
                          rate(findings.trials - findings.working, findings.trials)));
    }
}

std::string verification_text(const search::Verification::Test& test)
{
    switch (test.result.conclusion) {
    case analysis::VariantConclusion::confirmed:
        return "confirmed";
    case analysis::VariantConclusion::refuted:
        return "refuted: the replacement is better";
    case analysis::VariantConclusion::no_difference:
        return "no difference shown";
    case analysis::VariantConclusion::fails:
        return "needed: " + describe_failure(test.last);
    default:
        return "cannot be changed alone";
    }
}

} // namespace

void print_findings(const results::Selection& selection, const Findings& findings, bool is_complete)
{
    print(fmt::format("{}: {} of {} trials worked. Platform: {}", selection.revision.name,
                      with_separators(findings.working), with_separators(findings.trials),
                      selection.revision.provenance.platform));
    if (findings.effects) {
        FindingsPrinter(selection, findings, is_complete).print_all();
    } else {
        print("Too little data: " + findings.relevance.shortage.value_or("") + ".");
    }
    print_failure_rules(findings);
}

void print_relevance(const analysis::Relevance& relevance)
{
    TextRows rows{{"class", "points", "parameter", "value"}};
    for (const analysis::Score& score : relevance.scores) {
        rows.push_back({std::to_string(std::min(relevance.class_of(score), relevance.classes)),
                        std::to_string(score.points), score.name, score.value.json().dump()});
    }
    print_table(rows);
}

void print_verification(const search::Verification& verification, const problems::Goal& goal)
{
    TextRows rows{{"assignment", "replaced by", "effect", verification.runs > 1 ? "95 % interval" : ""}};
    for (const search::Verification::Test& test : verification.tests) {
        const auto& change = test.result.change;
        rows.push_back({problems::Assignment({{test.variant.name, test.variant.value}}).str(),
                        test.variant.replacement.str(),
                        change ? change_text(change->estimate, test.result.is_relative) : "",
                        change && verification.runs > 1 ? interval_text(*change, test.result.is_relative) : "",
                        verification_text(test)});
    }
    print_section(fmt::format("Effect on {} of one change to the best configuration, from {} of each:",
                              goal.objective.formula.text(), support::count_of(verification.runs, "fresh run")),
                  rows);
    if (verification.tests.empty()) {
        print("\nThere is nothing to verify: no parameter of the best configuration may matter.");
    }
}

} // namespace lamarck::cli
