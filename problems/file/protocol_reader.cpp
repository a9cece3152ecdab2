#include "problems/file/protocol_reader.hpp"

#include "support/error.hpp"
#include "support/formats/json_field.hpp"

#include <algorithm>

namespace lamarck::problems {
using support::Json;
using support::JsonField;
namespace {

double read_at_least(const JsonField& parent, std::string_view key, double least, double fallback)
{
    const auto field = parent.find(key);
    if (field && field->number() < least) {
        field->expected("a number of at least " + Value(least).str());
    }
    return field ? field->number() : fallback;
}

std::optional<int> read_count(const JsonField& root, std::string_view key, int least, const Problem& problem)
{
    const auto field = root.find(key);
    if (!field) {
        return problem.is_deterministic ? std::optional(least) : std::nullopt;
    }
    const auto count = static_cast<int>(field->integer(least, 1000));
    if (problem.is_deterministic && count > least) {
        field->refuse("a deterministic problem runs each configuration once; remove one of the two keys");
    }
    return count;
}

/// A long run is certainly bad only if there is a single objective and it worsens with time.
bool is_about_time(const Goal& goal)
{
    return !goal.second && goal.worsens_with("time");
}

/// The wall time says nothing about a time that the program prints: it may spend minutes on a set-up outside its timer.
Cutoff default_cutoff(const Procedure& procedure)
{
    constexpr Cutoff k_against_hanging{30, 300};
    const auto is_printed_time = [](const MetricSource& metric) {
        return metric.name == "time" && !std::holds_alternative<MetricSource::WallTime>(metric.from) &&
               !std::holds_alternative<MetricSource::Usage>(metric.from);
    };
    const bool is_printed = std::any_of(procedure.stages.begin(), procedure.stages.end(), [&](const Stage& stage) {
        return std::any_of(stage.metrics.begin(), stage.metrics.end(), is_printed_time);
    });
    return is_printed || procedure.exastencils ? k_against_hanging : Cutoff{.is_default = true};
}

OutputRule read_output(const JsonField& field)
{
    if (field.json().as<Json::Object>() == nullptr) {
        if (const auto* text = field.json().as<std::string>(); text == nullptr || *text != "exact") {
            field.expected(R"(false, "exact", or an object like {"relative": 1e-9})");
        }
        return {.is_exact = true};
    }
    field.allow_only({"relative", "absolute", "file", "ignore", "ignore_files"});
    OutputRule rule{read_at_least(field, "relative", 0, 0), read_at_least(field, "absolute", 0, 0),
                    field.text_or("file", "")};
    for (const JsonField& item : field.list_of("ignore")) {
        const std::string& expression = item.text();
        try {
            rule.ignored.emplace_back(expression);
        } catch (const support::InputError& error) {
            item.refuse(std::string(error.what()) + " Correct it; in JSON each backslash is written twice");
        }
    }
    for (const JsonField& item : field.list_of("ignore_files")) {
        rule.ignored_files.push_back(item.text());
    }
    return rule;
}

std::optional<OutputRule> default_output(const Problem& problem, const Procedure& procedure)
{
    const bool is_checked =
        !problem.goal.checks.empty() || (procedure.exastencils && procedure.exastencils->checks_convergence);
    return problem.baseline && !procedure.stages.empty() && !is_checked
               ? std::optional(OutputRule{.relative = k_default_relative_tolerance,
                                          .absolute = k_default_absolute_tolerance,
                                          .is_default = true})
               : std::nullopt;
}

} // namespace

std::optional<Cutoff> read_cutoff(const Problem& problem, const Procedure& procedure)
{
    const auto field = JsonField(problem.definition.document).find("cutoff");
    if (!field) {
        return is_about_time(problem.goal) ? std::optional(default_cutoff(procedure)) : std::nullopt;
    }
    if (const bool* is_on = field->json().as<bool>()) {
        return *is_on ? std::optional(Cutoff()) : std::nullopt;
    }
    if (field->json().as<Json::Object>() == nullptr) {
        field->expected(R"(true, false, or an object like {"factor": 3, "slack": 2})");
    }
    field->allow_only({"factor", "slack"});
    return Cutoff{read_at_least(*field, "factor", 1.1, Cutoff().factor),
                  read_at_least(*field, "slack", 0, Cutoff().slack)};
}

Protocol read_protocol(const Problem& problem, const Procedure& procedure)
{
    const JsonField root(problem.definition.document);
    Protocol protocol{read_count(root, "repetitions", 1, problem), read_count(root, "warmup", 0, problem),
                      read_cutoff(problem, procedure)};
    if (const auto output = root.find("output"); !output) {
        protocol.output = default_output(problem, procedure);
    } else if (const bool* is_on = output->json().as<bool>(); is_on == nullptr || *is_on) {
        if (!problem.baseline || procedure.stages.empty()) {
            output->refuse(R"(output is compared with the baseline's; give the problem a "baseline" and stages)");
        }
        protocol.output = read_output(*output);
    }
    if (const auto confirm = root.find("confirm")) {
        confirm->allow_only({"finalists", "rounds"});
        if (const auto finalists = confirm->find("finalists")) {
            protocol.finalists = static_cast<int>(finalists->integer(1, 20));
        }
        if (const auto rounds = confirm->find("rounds")) {
            protocol.rounds = static_cast<int>(rounds->integer(Protocol::k_fewest_rounds, Protocol::k_most_rounds));
        }
    }
    return protocol;
}

} // namespace lamarck::problems
