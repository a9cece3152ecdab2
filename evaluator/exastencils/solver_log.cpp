#include "evaluator/exastencils/solver_log.hpp"

#include "support/numbers.hpp"
#include "support/text.hpp"

#include <limits>

#include <fmt/core.h>

namespace lamarck::evaluator {
namespace {

/// Residuals are printed with as few as four digits.
constexpr double k_rounding_allowance = 1.002;

/// What cannot be read is NaN, so that it can pass no check.
double number_in(std::string_view text)
{
    const std::vector<std::string> words = support::split_words(text);
    const auto number = words.empty() ? std::nullopt : support::parse_real(words.front());
    return number.value_or(std::numeric_limits<double>::quiet_NaN());
}

std::optional<std::string_view> after(std::string_view line, std::string_view lead)
{
    const auto at = line.find(lead);
    return at == std::string_view::npos ? std::nullopt : std::optional(line.substr(at + lead.size()));
}

void read_line(std::string_view line, SolverLog& log)
{
    if (const auto start = after(line, "Starting residual:")) {
        log.solves.push_back({number_in(*start), number_in(*start), 0});
    } else if (const auto step = after(line, "Residual after "); step && !log.solves.empty()) {
        ++log.solves.back().iterations;
        log.solves.back().last = number_in(after(*step, " is ").value_or(""));
    } else if (const auto timer = after(line, "total time for Timer "); timer && support::contains(*timer, ":")) {
        const auto colon = timer->rfind(':');
        const std::string name = support::replace_all(timer->substr(0, colon), " at level ", "_");
        log.timers[name] = support::round_to_digits(number_in(timer->substr(colon + 1)) / 1000, 15);
    }
}

} // namespace

SolverLog read_solver_log(std::string_view out)
{
    SolverLog log;
    for (const std::string_view line : support::split_lines(out)) {
        read_line(line, log);
    }
    return log;
}

std::optional<std::string> find_convergence_fault(const SolverLog& log, double reduction, double threshold)
{
    for (std::size_t index = 0; index < log.solves.size(); ++index) {
        const SolverLog::Solve& solve = log.solves[index];
        const bool is_retried = index + 1 < log.solves.size() && log.solves[index + 1].start == solve.start;
        if (is_retried || solve.reduction() <= reduction * k_rounding_allowance ||
            solve.last <= threshold * k_rounding_allowance) {
            continue;
        }
        const bool has_diverged = !(solve.reduction() < 10);
        return fmt::format("the solver {}: its residual went from {:g} to {:g} in {} iterations, and the target is a "
                           "reduction to {:g}",
                           has_diverged ? "diverged" : "stalled", solve.start, solve.last, solve.iterations, reduction);
    }
    return std::nullopt;
}

} // namespace lamarck::evaluator
