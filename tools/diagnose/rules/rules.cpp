#include "tools/diagnose/rules/rules.hpp"

#include "support/formats/json_field.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::tools::diagnose {
using problems::Assignment;
using problems::MetricFormula;
using problems::Value;
using support::in_quotes;
using support::Json;
using support::JsonField;
namespace {

constexpr std::size_t k_max_rule_entries = 1000;

void require_identifier(const JsonField& field, const std::string& name)
{
    if (name.empty() || !support::is_name_start(name[0]) ||
        !std::all_of(name.begin(), name.end(), support::is_name_part)) {
        field.refuse(fmt::format("{} cannot be a name; use letters, digits and underscores", in_quotes(name)));
    }
}

std::vector<JsonField> few_members(const JsonField& field, std::string_view key)
{
    std::vector<JsonField> members = field.members_of(key);
    if (members.size() > k_max_rule_entries) {
        field.at(key).refuse(fmt::format("more than the limit of {} entries; leave some out", k_max_rule_entries));
    }
    return members;
}

/// Values are passed on in a list that is split at spaces.
std::string read_plain_word(const JsonField& field)
{
    std::string text = Value::from_json(field).str();
    if (text.empty() || std::any_of(text.begin(), text.end(), support::is_space)) {
        field.expected("a value without spaces");
    }
    return text;
}

Setting read_setting(const JsonField& field)
{
    field.allow_only({"name", "flags", "env", "values", "inexact", "if"});
    Setting setting{.name = field.at("name").text(), .is_inexact = field.boolean_or("inexact", false)};
    require_identifier(field.at("name"), setting.name);
    if (const auto flags = field.find("flags"); flags && flags->json().as<std::string>() != nullptr) {
        setting.flags = {{"gcc", flags->text()}, {"clang", flags->text()}};
    } else if (flags) {
        flags->allow_only({"gcc", "clang"});
        for (const JsonField& family : flags->members()) {
            setting.flags[family.key()] = family.text();
        }
    }
    for (const JsonField& variable : few_members(field, "env")) {
        require_identifier(variable, variable.key());
        setting.variables[variable.key()] = read_plain_word(variable);
    }
    for (const JsonField& item : field.list_of("values")) {
        const Value value(read_plain_word(item));
        if (value.str() == "off" || std::count(setting.values.begin(), setting.values.end(), value) > 0) {
            item.expected("a value that is not 'off' and not given twice");
        }
        setting.values.push_back(value);
    }
    if (setting.flags.empty() && setting.variables.empty()) {
        field.refuse(R"(this setting sets nothing; add "flags" or "env")");
    }
    return setting;
}

RemedySpec read_remedy_spec(const JsonField& field)
{
    field.allow_only({"rewrite", "advice", "name", "flags", "env", "values", "inexact", "if"});
    RemedySpec spec;
    if (const auto rewrite = field.find("rewrite")) {
        field.allow_only({"rewrite", "if"});
        spec.remedy = static_cast<fortran::RewriteKind>(
            rewrite->choice({"interchange", "permutation", "nonblocking", "implied_do"}));
    } else if (const auto advice = field.find("advice")) {
        field.allow_only({"advice", "if"});
        spec.remedy = Advice{advice->text()};
    } else {
        spec.remedy = read_setting(field);
    }
    if (const auto condition = field.find("if")) {
        spec.condition.emplace(condition->text(), condition->place(), std::nullopt);
    }
    return spec;
}

void overlay_thresholds(const JsonField& field, Rule& rule)
{
    std::vector<std::string> read;
    for (const MetricFormula& condition : rule.conditions) {
        read.insert(read.end(), condition.names().begin(), condition.names().end());
    }
    for (const RemedySpec& remedy : rule.remedies) {
        if (remedy.condition) {
            read.insert(read.end(), remedy.condition->names().begin(), remedy.condition->names().end());
        }
    }
    for (const JsonField& threshold : few_members(field, "thresholds")) {
        if (std::find(read.begin(), read.end(), threshold.key()) == read.end()) {
            threshold.refuse(fmt::format("the rule does not read {}; {}", in_quotes(threshold.key()),
                                         support::suggest(threshold.key(), read)));
        }
        rule.thresholds.set(threshold.key(), Value(threshold.number()));
    }
}

void overlay_rule(const JsonField& field, Rule& rule)
{
    field.allow_only({"title", "scope", "when", "thresholds", "explanation", "remedies"});
    rule.title = field.text_or("title", rule.title);
    rule.explanation = field.text_or("explanation", rule.explanation);
    if (const auto scope = field.find("scope")) {
        rule.scope = static_cast<Rule::Scope>(scope->choice({"inner_loop", "loop", "hot_spot", "program"}));
    }
    if (const auto conditions = field.find("when")) {
        rule.conditions.clear();
        for (const JsonField& condition : conditions->one_or_more()) {
            rule.conditions.emplace_back(condition.text(), condition.place(), std::nullopt);
        }
    }
    if (const auto remedies = field.find("remedies")) {
        rule.remedies.clear();
        for (const JsonField& remedy : remedies->one_or_more()) {
            rule.remedies.push_back(read_remedy_spec(remedy));
        }
    }
}

void overlay_entry(const JsonField& entry, std::vector<Rule>& rules)
{
    std::vector<std::string> names;
    names.reserve(rules.size());
    for (const Rule& rule : rules) {
        names.push_back(rule.name);
    }
    const auto position = std::find(names.begin(), names.end(), entry.key()) - names.begin();
    if (position == std::ssize(rules)) {
        require_identifier(entry, entry.key());
        rules.push_back({entry.key(), entry.key()});
    }
    Rule& rule = rules[position];
    if (!entry.json().is_null()) {
        overlay_rule(entry, rule);
    }
    if (rule.conditions.empty()) {
        entry.refuse(fmt::format(R"(a new rule needs an expression under "when". If an existing one is meant, {})",
                                 support::suggest(entry.key(), names)));
    }
    if (entry.json().is_null()) {
        rules.erase(rules.begin() + position);
    } else {
        overlay_thresholds(entry, rule);
    }
}

Assignment with_thresholds(Assignment metrics, const Rule& rule)
{
    metrics.set_all(rule.thresholds);
    return metrics;
}

} // namespace

std::vector<Rule> read_rules(const std::vector<RuleText>& files)
{
    std::vector<Rule> rules;
    for (const RuleText& file : files) {
        const Json document = support::parse_json(file.text, file.source);
        const JsonField root(document);
        root.allow_only({"rules"});
        root.at("rules");
        for (const JsonField& entry : few_members(root, "rules")) {
            overlay_entry(entry, rules);
        }
    }
    return rules;
}

const std::vector<std::string>& result_names()
{
    static const std::vector<std::string> k_names{"fired", "not_fired", "not_applicable"};
    return k_names;
}

RuleOutcome evaluate_rule(const Rule& rule, const Assignment& metrics)
{
    const Assignment values = with_thresholds(metrics, rule);
    RuleOutcome outcome{rule.name};
    for (const MetricFormula& condition : rule.conditions) {
        std::vector<std::string> missing;
        Assignment evidence;
        for (const std::string& name : condition.names()) {
            if (values.get(name).is_none()) {
                missing.push_back(name);
            } else if (rule.thresholds.get(name).is_none()) {
                evidence.set(name, values.get(name));
            }
        }
        if (missing.empty()) {
            const bool fires = condition.evaluate({}, values).value.truth();
            return {rule.name, fires ? RuleOutcome::Result::fired : RuleOutcome::Result::not_fired, condition.text(),
                    evidence};
        }
        if (outcome.missing.empty() || missing.size() <= outcome.missing.size()) {
            outcome.missing = std::move(missing);
        }
    }
    return outcome;
}

bool condition_holds(const RemedySpec& spec, const Rule& rule, const Assignment& metrics)
{
    return !spec.condition || spec.condition->evaluate({}, with_thresholds(metrics, rule)).value.truth();
}

} // namespace lamarck::tools::diagnose
