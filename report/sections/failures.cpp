#include "analysis/causes.hpp"
#include "report/sections/sections.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::report {
using analysis::Cause;
using html::counted;
using html::Html;
using html::Scale;
using html::shortened;
using html::tag;
namespace {

constexpr std::size_t k_most_causes_shown = 15;
constexpr std::size_t k_causes_open = 3;
constexpr std::size_t k_most_trials_named = 12;
constexpr std::size_t k_most_log_bytes = 4096;
constexpr std::size_t k_log_lines_open = 14;

std::string message_of(const Cause& cause)
{
    const bool has_both = !cause.message.empty() && !cause.error_line.empty();
    return shortened(cause.message + (has_both ? ": " : "") + cause.error_line, 240);
}

std::string kind_of(const Cause& cause)
{
    return name_of(cause.status) + (cause.stage.empty() ? "" : " in " + shortened(cause.stage, 16));
}

Html causes_chart(std::span<const Cause> causes)
{
    std::vector<std::string> labels;
    for (const Cause& cause : causes) {
        const std::string message =
            cause.error_line.empty() || cause.message.starts_with("crash") ? cause.message : cause.error_line;
        labels.push_back(fmt::format("{}. {}", labels.size() + 1,
                                     message.empty() ? kind_of(cause)
                                                     : (cause.stage.empty() ? "" : shortened(cause.stage, 12) + ": ") +
                                                           shortened(message, 40)));
    }
    html::Chart chart("Failed trials by cause", {.height = 20.0 * static_cast<double>(causes.size()), .right = 56},
                      {Scale::counting(0, static_cast<double>(causes.front().trials.size())), "failed trials"},
                      {Scale::rows(labels), ""});
    for (std::size_t index = 0; index < causes.size(); ++index) {
        const auto row = static_cast<double>(index);
        const std::size_t count = causes[index].trials.size();
        chart.box({0, row - 0.33}, {static_cast<double>(count), row + 0.33}, {"failure"});
        chart.margin_note(row, support::with_separators(count));
        chart.row_tip(row, counted(count, "trial") + "\n" + message_of(causes[index]));
    }
    return chart.html();
}

Html failure_rules_table(const ProblemView& view)
{
    const auto share = [](std::size_t failures, std::size_t trials) {
        return support::with_separators(failures) + " of " + support::with_separators(trials);
    };
    std::vector<std::vector<Html>> rows;
    for (const analysis::FailureRule& failure_rule : view.findings.failure_rules) {
        Html parts;
        for (const analysis::FailureRule::Part& part : failure_rule.parts) {
            parts += parts.empty() ? "" : " and ";
            parts += tag("code", {part.name + " = " + shortened(short_level(part.level), 80)});
        }
        rows.push_back({parts, name_of(failure_rule.status), share(failure_rule.failures, failure_rule.trials),
                        share(failure_rule.other_failures, failure_rule.other_trials)});
    }
    return rows.empty()
               ? Html()
               : html::table("table", {"Failures are commoner with", "Mostly as", ">Failed with it", ">Failed without"},
                             rows);
}

Html log_of(const results::Trial& trial)
{
    const std::string_view log = support::tail(support::trim(trial.outcome.log), k_most_log_bytes);
    const std::vector<std::string_view> lines = support::split_lines(log);
    const std::size_t hidden = lines.size() - std::min(lines.size(), k_log_lines_open);
    const std::size_t split = hidden == 0 ? 0 : lines[hidden].data() - log.data();
    return tag(
        "div.step",
        {tag("p.note", {fmt::format("Trial {}: ", number_of(trial.key)),
                        trial.outcome.message.empty() ? "" : shortened(trial.outcome.message, 400) + ", with ",
                        tag("code", {shortened(trial.asked.str(), 1200)})}),
         hidden == 0 ? Html() : html::folded(counted(hidden, "earlier line"), tag("pre.log", {log.substr(0, split)})),
         log.empty() ? Html() : tag("pre.log", {log.substr(split)})});
}

Html cause_details(const ProblemView& view, const Cause& cause, std::size_t index)
{
    std::vector<std::string> numbers;
    for (const results::TrialKey key :
         std::span(cause.trials).first(std::min(cause.trials.size(), k_most_trials_named))) {
        numbers.push_back(std::to_string(number_of(key)));
    }
    const Html summary =
        tag("summary",
            {tag("b", {fmt::format("{}. {}, {}", index + 1, kind_of(cause), counted(cause.trials.size(), "trial"))}),
             " ", message_of(cause)});
    Html body = log_of(view.reader.trial(cause.trials.front()));
    if (cause.trials.size() > 1) {
        body += html::folded("Trials " + support::join(numbers, ", ") +
                                 (cause.trials.size() > numbers.size() ? ", …" : "") + ", and the log of the last",
                             log_of(view.reader.trial(cause.trials.back())));
    }
    return index < k_causes_open ? html::tag_with("details.cause", {{"open", ""}}, {summary, body})
                                 : tag("details.cause", {summary, body});
}

} // namespace

Html failures_section(const ProblemView& view)
{
    const std::vector<Cause> causes = analysis::causes_of_failure(view.reader, view.best_result.selection.revision.key);
    if (causes.empty()) {
        return view.best_result.tally.empty() ? Html() : tag("p", {"No trial has failed."});
    }
    std::vector<std::string> statuses;
    for (const auto& [status, count] : view.best_result.tally) {
        if (status != problems::Status::ok) {
            statuses.push_back(support::with_separators(count) + " " + name_of(status));
        }
    }
    const auto shown = std::span(causes).first(std::min(causes.size(), k_most_causes_shown));
    Html all = html::figure(
        causes_chart(shown),
        fmt::format("Of {}: {}. Failures have one cause if their messages differ only in numbers.{}",
                    counted(results::total_of(view.best_result.tally), "trial"), support::join(statuses, ", "),
                    causes.size() > shown.size()
                        ? " Left out: " + counted(causes.size() - shown.size(), "rarer cause") + "."
                        : ""));
    all += failure_rules_table(view);
    for (std::size_t index = 0; index < shown.size(); ++index) {
        all += cause_details(view, shown[index], index);
    }
    return all += tag("p.note", {tag("code", {"lamarck export " + view.selecting_options() + " --format json"}),
                                 " has the log of every failure."});
}

} // namespace lamarck::report
