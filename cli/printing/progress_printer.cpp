#include "cli/printing/progress_printer.hpp"

#include "cli/printing/output.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <cmath>
#include <cstdlib>

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace lamarck::cli {
using support::count_of;
namespace {

constexpr double k_redraw_seconds = 0.1;
constexpr double k_plain_line_seconds = 1;
constexpr std::string_view k_erase_line = "\r\x1b[K";

bool can_redraw()
{
    const char* kind = std::getenv("TERM");
    return ::isatty(STDERR_FILENO) == 1 && (kind == nullptr || std::string_view(kind) != "dumb");
}

/// A line that wraps cannot be redrawn.
std::string fit_to_terminal(const std::string& line)
{
    winsize size{};
    const bool is_known = ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return line.substr(0, is_known ? size.ws_col - 1U : line.size());
}

std::string describe_limits(const results::Plan& plan)
{
    const std::string trials = plan.budget ? count_of(*plan.budget, "evaluation") : "";
    const std::string time = plan.seconds ? support::format_duration(*plan.seconds) : "";
    return trials + (plan.budget && plan.seconds ? " or " : "") + time;
}

std::string describe_sweep(const ga::SweepPlan& sweep)
{
    if (!sweep.listed.empty()) {
        return count_of(sweep.listed.size(), "probe");
    }
    return sweep.sample ? fmt::format("a sweep of {}, seed {}", count_of(*sweep.sample, "configuration"), sweep.seed)
                        : "a sweep of the whole space";
}

} // namespace

ProgressPrinter::ProgressPrinter(Detail detail) : m_detail(detail), m_is_terminal(can_redraw()) {}

void ProgressPrinter::on_start(const problems::Problem& problem, const results::Search& search)
{
    m_objective = support::join(support::split_words(problem.goal.objective.formula.text()), " ");
    m_sign = problem.goal.cost_of(1);
    m_baseline = problem.baseline;
    m_confirmed = 0;
    const ga::Settings& settings = search.plan.settings;
    if (m_detail == Detail::all && settings.sweep) {
        remark(fmt::format("Search {} on {}: {}, {}.", number_of(search.key), problem.name,
                           describe_sweep(*settings.sweep), count_of(search.plan.jobs, "job")));
    } else if (m_detail == Detail::all && !search.plan.is_turn()) {
        remark(fmt::format("Search {} on {}: {}, {}, {}, {}, seed {}.", number_of(search.key), problem.name,
                           ga::strategy_names()[static_cast<std::size_t>(settings.strategy)],
                           count_of(settings.populations, "population"), describe_limits(search.plan),
                           count_of(search.plan.jobs, "job"), settings.seed));
    }
}

void ProgressPrinter::on_note(const std::string& text)
{
    clear();
    remark(text);
}

void ProgressPrinter::on_result(const search::StoredResult& stored, bool is_new_best, const search::Progress& progress)
{
    m_confirmed = stored.job.purpose == results::Purpose::confirmation ? m_confirmed + 1 : 0;
    const double interval = m_is_terminal ? k_redraw_seconds : k_plain_line_seconds;
    const bool is_notable = is_new_best || (stored.job.configuration == m_baseline && !stored.job.is_repeat());
    if (m_detail != Detail::all || (!is_notable && m_since_output && m_since_output->seconds() < interval)) {
        return;
    }
    m_since_output.emplace();
    if (!m_is_terminal) {
        remark(fmt::format("[{}] {}", summary(progress), describe(stored, is_new_best)));
        return;
    }
    if (is_notable) {
        on_note(describe(stored, is_new_best));
    }
    on_tick(progress);
}

void ProgressPrinter::on_tick(const search::Progress& progress)
{
    if (m_detail == Detail::all && m_is_terminal) {
        support::write_all(STDERR_FILENO,
                           std::string(k_erase_line) + fit_to_terminal(support::printable(summary(progress))));
        m_has_live_line = true;
    }
}

std::string ProgressPrinter::summary(const search::Progress& progress) const
{
    if (m_confirmed > 0) {
        return fmt::format("confirming, run {}", m_confirmed);
    }
    std::string line = std::to_string(progress.trials) + (progress.budget ? fmt::format("/{}", *progress.budget) : "");
    if (progress.best) {
        line += fmt::format(", best {}", figure(*progress.best));
    }
    if (progress.speedup) {
        line += fmt::format(", speed-up {:.2f}x", *progress.speedup);
    }
    line += fmt::format(", {} failed", progress.failures);
    if (progress.seconds_left) {
        line += fmt::format(", {} left", support::format_duration(std::round(*progress.seconds_left)));
    }
    return line;
}

std::string ProgressPrinter::describe(const search::StoredResult& stored, bool is_new_best) const
{
    const bool is_baseline = stored.job.configuration == m_baseline;
    return fmt::format("trial {}{}{}: {}{}", number_of(stored.trial), is_baseline ? " (baseline)" : "",
                       stored.job.is_repeat() ? " again" : "",
                       stored.cost ? m_objective + " " + figure(m_sign * *stored.cost)
                                   : describe_failure(stored.outcome),
                       is_new_best && !is_baseline   ? ", a new best"
                       : stored.outcome.is_duplicate ? " (not run: the same as an earlier trial)"
                                                     : "");
}

void ProgressPrinter::clear()
{
    if (std::exchange(m_has_live_line, false)) {
        support::write_all(STDERR_FILENO, k_erase_line);
    }
}

} // namespace lamarck::cli
