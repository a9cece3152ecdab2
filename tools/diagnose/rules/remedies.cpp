#include "tools/diagnose/rules/remedies.hpp"

#include "problems/expressions/tokens.hpp"
#include "problems/values/template.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <utility>

namespace lamarck::tools::diagnose {
using fortran::Rewrite;
using problems::Assignment;
using problems::Value;
namespace {

constexpr std::size_t k_most_spots_kept = 100;

template <typename Items, typename Item>
bool has_item(const Items& items, const Item& item)
{
    return std::find(items.begin(), items.end(), item) != items.end();
}

bool is_in_scope(Rule::Scope scope, Region::Kind kind)
{
    using enum Region::Kind;
    return scope == Rule::Scope::inner_loop ? kind == inner_loop
           : scope == Rule::Scope::loop     ? kind == inner_loop || kind == outer_loop
                                            : (scope == Rule::Scope::program) == (kind == program);
}

bool concerns(const Rewrite& rewrite, const Region& region)
{
    return region.kind == Region::Kind::program ||
           std::any_of(rewrite.places.begin(), rewrite.places.end(), [&](const Place& place) {
               return place.file == region.place.file && place.first_line <= region.place.last_line &&
                      region.place.first_line <= place.last_line;
           });
}

std::string filled(const std::string& text, const Assignment& values)
{
    std::vector<std::string> names;
    for (const auto& [name, value] : values) {
        names.push_back(name);
    }
    return problems::Template::lenient(text, names).render(values).value_or(text);
}

Switch::Choice choice_of(const Setting& setting, Assignment values, Value value)
{
    values.set("value", value);
    Switch::Choice choice{value};
    for (const auto& [family, flags] : setting.flags) {
        choice.flags[family] = filled(flags, values);
    }
    for (const auto& [name, text] : setting.variables) {
        choice.variables.push_back(name + "=" + filled(text, values));
    }
    return choice;
}

class RemedyCollector {
public:
    RemedyCollector(const RemedyContext& context, Assignment totals) : m_context(context), m_totals(std::move(totals))
    {
    }

    std::vector<Remedy> remedies(const Rule& rule, const Region& region, const Assignment& metrics)
    {
        std::vector<Remedy> all;
        for (const RemedySpec& spec : rule.remedies) {
            if (!condition_holds(spec, rule, metrics)) {
                continue;
            }
            if (const auto* advice = std::get_if<Advice>(&spec.remedy)) {
                all.push_back({Remedy::Kind::advice, "", advice->text});
            } else if (const auto* setting = std::get_if<Setting>(&spec.remedy)) {
                all.push_back(offer(*setting, metrics.get("compiler").str()));
            } else {
                add_rewrites(std::get<fortran::RewriteKind>(spec.remedy), region, all);
            }
        }
        return all;
    }

    std::vector<Switch> finish()
    {
        for (Switch& one : m_switches) {
            std::erase_if(one.follows, [&](const std::string& name) { return find_switch(name) == nullptr; });
        }
        return std::move(m_switches);
    }

private:
    const Switch* find_switch(const std::string& name) const
    {
        const auto found =
            std::find_if(m_switches.begin(), m_switches.end(), [&](const auto& one) { return one.name == name; });
        return found == m_switches.end() ? nullptr : &*found;
    }

    /// Rules share a switch only if they mean the same by it.
    bool can_have_name(const Switch& offered) const
    {
        const Switch* other = find_switch(offered.name);
        return !has_item(m_context.taken, offered.name) && !problems::is_keyword(offered.name) &&
               (other == nullptr || other->choices == offered.choices);
    }

    Remedy offer(const Rewrite& rewrite)
    {
        if (!rewrite.refusal && find_switch(rewrite.name) == nullptr) {
            m_switches.push_back({rewrite.name, {{Value(true)}}, true, rewrite.follows});
        }
        const std::string after =
            rewrite.follows.empty() ? "" : "after " + support::join(rewrite.follows, " or ") + ", ";
        return {Remedy::Kind::rewrite, rewrite.name, after + rewrite.summary,
                rewrite.refusal ? rewrite.refusal->text() : ""};
    }

    void add_rewrites(fortran::RewriteKind kind, const Region& region, std::vector<Remedy>& all)
    {
        std::vector<std::string> offered;
        for (const Rewrite& rewrite : m_context.rewrites) {
            if (rewrite.kind == kind && rewrite.follows.empty() && concerns(rewrite, region)) {
                all.push_back(offer(rewrite));
                offered.push_back(rewrite.refusal ? "" : rewrite.name);
            }
        }
        for (const Rewrite& rewrite : m_context.rewrites) {
            if (std::find_first_of(rewrite.follows.begin(), rewrite.follows.end(), offered.begin(), offered.end()) !=
                rewrite.follows.end()) {
                all.push_back(offer(rewrite));
            }
        }
    }

    /// `family` is that of the spot's compiler, if it has one.
    Remedy offer(const Setting& setting, const std::string& family)
    {
        Switch offered{setting.name};
        std::vector<std::string> values;
        for (const Value value : setting.values.empty() ? std::vector{Value(true)} : setting.values) {
            offered.choices.push_back(choice_of(setting, m_totals, value));
            values.push_back(value.str());
        }
        while (!can_have_name(offered)) {
            offered.name += '_';
        }
        const Switch::Choice shown = choice_of(setting, m_totals, Value(values.size() == 1 ? values[0] : "X"));
        std::vector<std::string> words = shown.variables;
        for (const auto& [owner, flags] : shown.flags) {
            if (m_context.families.contains(owner) && (family.empty() || family == owner) && !has_item(words, flags)) {
                words.push_back(flags);
            }
        }
        Remedy remedy{Remedy::Kind::setting, offered.name, support::join(words, " ")};
        if (words.empty()) {
            remedy.text = shown.flags.begin()->second;
            remedy.refusal = "no call of a compiler that takes these flags was seen";
        } else if (support::contains(remedy.text, "{")) {
            remedy.refusal = "the metric in braces is missing";
        } else if (setting.is_inexact && !m_context.tolerates_rounding) {
            remedy.refusal = R"(it changes rounding; to try it, give the problem's "output" a tolerance)";
        } else if (find_switch(offered.name) == nullptr) {
            m_switches.push_back(std::move(offered));
        }
        remedy.text += values.size() == 1 ? "" : ", where X is " + support::join(values, " or ");
        return remedy;
    }

    const RemedyContext& m_context;
    Assignment m_totals;
    std::vector<Switch> m_switches;
};

void count_result(const RuleOutcome& outcome, RuleTally& tally)
{
    using enum RuleOutcome::Result;
    ++(outcome.result == fired ? tally.fired : outcome.result == not_fired ? tally.not_fired : tally.not_applicable);
    for (const std::string& name : outcome.missing) {
        if (!has_item(tally.missing, name)) {
            tally.missing.push_back(name);
        }
    }
}

} // namespace

std::vector<Switch> apply_rules(const std::vector<Rule>& rules, const RemedyContext& context, Diagnosis& diagnosis)
{
    std::vector<HotSpot> spots = std::exchange(diagnosis.spots, {});
    const Assignment totals = spots.at(0).metrics;
    RemedyCollector collector(context, totals);
    for (const Rule& rule : rules) {
        diagnosis.tallies.push_back({rule.name});
    }
    for (HotSpot& spot : spots) {
        Assignment metrics = totals;
        metrics.set_all(spot.metrics);
        const bool is_below_limit = diagnosis.spots.size() < k_most_spots_kept;
        const std::size_t findings_before = diagnosis.findings.size();
        std::vector<RuleOutcome> outcomes;
        for (std::size_t index = 0; index < rules.size(); ++index) {
            const Rule& rule = rules[index];
            if (!is_in_scope(rule.scope, spot.region.kind)) {
                continue;
            }
            const RuleOutcome& outcome = outcomes.emplace_back(evaluate_rule(rule, metrics));
            count_result(outcome, diagnosis.tallies[index]);
            if (outcome.result == RuleOutcome::Result::fired && is_below_limit) {
                diagnosis.findings.push_back({diagnosis.spots.size(), outcome, rule.title, rule.explanation,
                                              rule.thresholds, collector.remedies(rule, spot.region, metrics)});
            }
        }
        if (is_below_limit && (spot.share || diagnosis.findings.size() > findings_before)) {
            diagnosis.spots.push_back(std::move(spot));
            diagnosis.outcomes.push_back(std::move(outcomes));
        }
    }
    return collector.finish();
}

} // namespace lamarck::tools::diagnose
