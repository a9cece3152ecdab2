#include "report/sections/problem_view.hpp"

#include "models/summary.hpp"
#include "problems/file/problem_file.hpp"
#include "report/files/files.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::report {
using html::Scale;
using html::shortened;
namespace {

constexpr double k_least_logarithmic_ratio = 8;
constexpr std::size_t k_most_differences_named = 6;

std::optional<problems::Procedure> procedure_if_readable(const problems::Problem& problem)
{
    try {
        return problems::read_procedure(problem);
    } catch (const support::InputError&) {
        return std::nullopt;
    }
}

Quantity quantity_of(const problems::Objective& objective, const problems::Units& units)
{
    return {support::join(support::split_words(objective.formula.text()), " "),
            problems::unit_of(objective.formula, units), objective.direction == problems::Direction::maximize};
}

} // namespace

std::string Quantity::title() const
{
    return unit.empty() ? name : fmt::format("{} ({})", name, unit);
}

html::Axis Quantity::axis(const Scale& scale) const
{
    return {scale,
            title() + (is_maximised ? ", higher is better" : "") + (scale.is_logarithmic() ? ", log scale" : "")};
}

std::string Quantity::text(double cost) const
{
    return html::number(value_of(cost)) + (unit.empty() ? "" : std::string(support::k_no_break_space) + unit);
}

std::string short_value(problems::Value value)
{
    std::string text = value.str();
    if (value.is_number() && text.size() > (value.type() == problems::Value::Type::real ? 5 : 7)) {
        return fmt::format("{:.3g}", value.real());
    }
    return text.empty() ? "(empty)" : text;
}

std::string short_level(const analysis::Level& level)
{
    return level.kind == analysis::Level::Kind::band    ? short_value(level.low) + "–" + short_value(level.high)
           : level.kind == analysis::Level::Kind::value ? short_value(level.value)
                                                        : level.str();
}

Scale scale_for(const Quantity& quantity, std::span<const double> costs, double kept)
{
    // A search crowds its trials near the best, so quartiles would call every early trial an outlier.
    const double most = costs[costs.size() - 1 - costs.size() / 20];
    const double fence = most > costs.front() ? most + 1.5 * (most - costs.front()) : costs.back();
    const double worst = std::max(kept, *(std::upper_bound(costs.begin(), costs.end(), fence) - 1));
    const double low = std::min(quantity.value_of(costs.front()), quantity.value_of(worst));
    const double high = std::max(quantity.value_of(costs.front()), quantity.value_of(worst));
    const bool is_wide = !quantity.is_maximised && low > 0 && high / low >= k_least_logarithmic_ratio;
    return (is_wide ? Scale::logarithmic(low, high) : Scale::linear(low, high)).padded(0.04);
}

ProblemView::ProblemView(const results::Reader& source, search::BestResult result, problems::Units given)
    : reader(source), best_result(std::move(result)), procedure(procedure_if_readable(problem())),
      readings(results::readings_of(source, best_result.selection)),
      evidence(analysis::gather_evidence(problem().space, readings, best_result.selection.searches)),
      findings(analysis::analyze(evidence, problem().goal.objective.direction))
{
    best_result.changes = search::find_changes(best_result.selection);
    units = std::move(given);
    units.merge(problems::Units(best_result.units));
    objective = quantity_of(problem().goal.objective, units);
    if (problem().goal.second) {
        second = quantity_of(*problem().goal.second, units);
    }
    if (const std::vector<double> costs = working_costs(); !costs.empty()) {
        scale = scale_for(objective, costs, baseline_cost().value_or(costs.front()));
        beyond_scale = std::count_if(costs.begin(), costs.end(), [&](double cost) {
            return std::abs(scale.share_of(objective.value_of(cost)) - 0.5) > 0.5;
        });
    }
}

std::optional<double> ProblemView::cost_of(const std::optional<results::Trial>& trial) const
{
    return trial && trial->cost ? std::optional(search::shown_cost(*trial, best_result.race)) : std::nullopt;
}

std::optional<double> ProblemView::cost_of(const results::Reading& reading) const
{
    const std::span<const double> fresh = search::fresh_costs(reading.trial, best_result.race);
    return fresh.empty() || !reading.cost ? reading.cost : models::median(fresh);
}

problems::Assignment ProblemView::winner() const
{
    return best_result.best ? problem().space.searched(results::configuration_of(*best_result.best, problem()).value())
                            : problems::Assignment();
}

std::string ProblemView::selecting_options() const
{
    const results::Selection& selection = best_result.selection;
    return fmt::format(
        "{} --problem {}{}", database_option(reader.file()), support::shell_quote(selection.revision.name),
        selection.others.empty() ? "" : fmt::format(" --revision {}", number_of(selection.revision.key)));
}

std::vector<double> ProblemView::working_costs() const
{
    std::vector<double> costs;
    costs.reserve(evidence.working.size());
    for (const std::size_t trial : evidence.working) {
        costs.push_back(evidence.cost(trial));
    }
    return costs;
}

std::vector<problems::Slot> ProblemView::slots_by_relevance() const
{
    std::vector<problems::Slot> slots;
    for (const analysis::Score& score : findings.relevance.scores) {
        if (const auto slot = problem().space.find_parameter(score.name); slot && !score.is_constant && !keeps_order) {
            slots.push_back(*slot);
        }
    }
    for (problems::Slot slot = 0; slot < evidence.factors.size(); ++slot) {
        if (std::find(slots.begin(), slots.end(), slot) == slots.end()) {
            slots.push_back(slot);
        }
    }
    return slots;
}

const results::Reading* ProblemView::reading_of(results::TrialKey trial) const
{
    const auto found = std::partition_point(readings.begin(), readings.end(),
                                            [&](const results::Reading& one) { return one.trial < trial; });
    return found != readings.end() && found->trial == trial ? &*found : nullptr;
}

std::string ProblemView::describe(const results::Reading& reading) const
{
    std::string text =
        fmt::format("Trial {}: {}", number_of(reading.trial),
                    reading.cost ? objective.name + " " + objective.text(*cost_of(reading)) : name_of(reading.status));
    if (const std::size_t fresh = search::fresh_costs(reading.trial, best_result.race).size(); fresh > 0) {
        text += fmt::format(", median of {} fresh runs", fresh);
    } else if (reading.samples > 1) {
        text += fmt::format(", median of {} runs", reading.samples);
    }
    const results::Reading* best = best_result.best ? reading_of(best_result.best->key) : nullptr;
    if (best == nullptr || best == &reading) {
        return text + (best == nullptr ? "" : "\nThe best configuration");
    }
    std::size_t differences = 0;
    const std::vector<problems::Gene>& genes = reading.configuration.genes;
    for (problems::Slot slot = 0; slot < genes.size(); ++slot) {
        if (genes[slot] != best->configuration.genes[slot] && genes[slot] != problems::Gene::inactive &&
            ++differences <= k_most_differences_named) {
            const problems::Parameter& parameter = problem().space.parameters()[slot];
            text +=
                fmt::format("{}\n  {} = {}", differences == 1 ? "\nUnlike the best:" : "",
                            shortened(parameter.name, 40), shortened(parameter.domain.value(genes[slot]).str(), 40));
        }
    }
    return differences > k_most_differences_named
               ? fmt::format("{}\n  and {} more", text, differences - k_most_differences_named)
               : text;
}

} // namespace lamarck::report
