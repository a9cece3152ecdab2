#include "tools/predict/model.hpp"

#include "models/inference.hpp"
#include "models/summary.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "tools/predict/input/perf_stat.hpp"
#include "tools/predict/learning/leakage.hpp"
#include "tools/predict/learning/training.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>

namespace lamarck::tools::predict {
namespace {

constexpr double k_not_recorded = std::numeric_limits<double>::quiet_NaN();

/// Repetitions whose quartiles lie so many times apart are more likely different cases.
constexpr double k_suspect_spread = 2;

double median_if_any(const std::vector<double>& values)
{
    return values.empty() ? k_not_recorded : models::median(values);
}

double mean_without_outliers(std::vector<double> values)
{
    for (const std::size_t position : models::find_outliers(values)) {
        values[position] = k_not_recorded;
    }
    std::erase_if(values, [](double value) { return std::isnan(value); });
    return values.empty() ? k_not_recorded : models::mean(values);
}

std::vector<std::string> counters_on(const Measurements& measurements, const std::string& platform)
{
    std::vector<std::string> names;
    const Cases& cases = measurements.cases(platform);
    for (std::size_t position = 0; position < measurements.counters().size(); ++position) {
        const auto has_it = [&](const auto& entry) {
            return position < entry.second.counters.size() && !entry.second.counters[position].empty();
        };
        if (std::any_of(cases.begin(), cases.end(), has_it)) {
            names.push_back(measurements.counters()[position]);
        }
    }
    return names;
}

/// Fills in only the task and the cases. A ratio is learnt if most pairs have one, and the others are then left out.
QuantityModel pair_cases(const std::map<Case, Observation>& sources, const Cases& targets, Quantity quantity)
{
    QuantityModel all{.task = {quantity, false}};
    QuantityModel based{.task = {quantity, true}};
    for (const auto& [which, source] : sources) {
        const auto found = targets.find(which);
        const double target = found == targets.end() ? k_not_recorded
                                                     : median_if_any(quantity == Quantity::time ? found->second.times
                                                                                                : found->second.powers);
        for (QuantityModel* quantity_model : {&all, &based}) {
            if (!std::isnan(target) && (quantity_model == &all || !std::isnan(source.of(quantity)))) {
                const bool is_same =
                    !quantity_model->cases.empty() && quantity_model->cases.back().kernel == which.kernel;
                quantity_model->task.pairs.push_back(
                    {quantity_model->task.kernels() - (is_same ? 1 : 0), source, target});
                quantity_model->cases.push_back(which);
            }
        }
    }
    return 2 * based.cases.size() > all.cases.size() ? based : all;
}

void fit_quantity(QuantityModel& quantity_model, const LearningOptions& options)
{
    Choice choice = choose_model_kind(quantity_model.task, options);
    quantity_model.fitted =
        Training(quantity_model.task, all_rows(quantity_model.task), options).fit(choice.model_kind);
    quantity_model.factor = choice.factor;
    quantity_model.scores = std::move(choice.scores);
    quantity_model.kernels = quantity_model.task.kernels();
    quantity_model.pairs = quantity_model.task.pairs.size();
}

void drop_leaks(QuantityModel& quantity_model, const std::vector<std::string>& counters,
                std::vector<std::string>& remarks)
{
    for (const std::size_t counter : leaking_counters(quantity_model.task)) {
        remarks.push_back(fmt::format("Left out: {} is computed from the {} on {}.",
                                      support::in_quotes(counters[counter]), name_of(quantity_model.task.quantity),
                                      quantity_model.target));
        for (Task::Pair& pair : quantity_model.task.pairs) {
            pair.source.counters[counter] = k_not_recorded;
        }
    }
}

/// False if there was nothing to remark on.
bool remark_on_spread(const Measurements& measurements, const std::string& platform, std::vector<std::string>& remarks)
{
    const Cases& cases = measurements.cases(platform);
    const auto is_wide = [](const auto& entry) {
        const std::vector<double>& times = entry.second.times;
        // The quartiles of two values lie halfway to their mean.
        const double tail = times.size() == 2 ? 0 : 0.25;
        return !times.empty() && models::quantile(times, 1 - tail) > k_suspect_spread * models::quantile(times, tail);
    };
    const auto first = std::find_if(cases.begin(), cases.end(), is_wide);
    if (first != cases.end()) {
        remarks.push_back(fmt::format("On {}, the repetitions of {} differ widely, first those of {}. If they are "
                                      "different inputs, tell them apart with --key-column or by their files' names.",
                                      platform, support::count_of(std::count_if(first, cases.end(), is_wide), "case"),
                                      support::in_quotes(first->first.name())));
    }
    return first != cases.end();
}

void remark_on_summaries(const Cases& cases, std::vector<std::string>& remarks)
{
    const auto is_summary = [](const auto& entry) {
        return is_named_in({"total", "grand total", "average", "mean", "geomean", "geometric mean"},
                           entry.first.kernel);
    };
    if (const auto first = std::find_if(cases.begin(), cases.end(), is_summary); first != cases.end()) {
        remarks.push_back(support::in_quotes(first->first.kernel) +
                          " is taken for a kernel. If it sums up the others, remove its row.");
    }
}

void remark_on_unpaired(const Measurements& measurements, const std::string& source, const std::string& target,
                        std::vector<std::string>& remarks)
{
    const Cases& cases = measurements.cases(target);
    const auto is_unpaired = [&](const auto& entry) { return !measurements.cases(source).contains(entry.first); };
    if (const auto first = std::find_if(cases.begin(), cases.end(), is_unpaired); first != cases.end()) {
        remarks.push_back(fmt::format("{} has {} that {} lacks, first {}.", target,
                                      support::count_of(std::count_if(first, cases.end(), is_unpaired), "case"), source,
                                      support::in_quotes(first->first.name())));
    }
}

std::vector<std::string> target_platforms(const Measurements& measurements, const std::string& source,
                                          const std::vector<std::string>& words)
{
    std::vector<std::string> targets = words.empty() ? measurements.platforms() : std::vector<std::string>();
    for (const std::string& word : words) {
        const std::string target = require_platform(measurements, word, "--to");
        std::erase(targets, target);
        targets.push_back(target);
    }
    std::erase(targets, source);
    if (targets.empty()) {
        throw support::InputError(fmt::format("there is no platform but {} to predict; add the measurements of "
                                              "another, or where a table has them side by side, name it with --to",
                                              support::in_quotes(source)));
    }
    return targets;
}

} // namespace

const std::string& name_of(Quantity quantity)
{
    static const std::vector<std::string> k_names{"time", "power"};
    return k_names[static_cast<std::size_t>(quantity)];
}

std::string require_platform(const Measurements& measurements, const std::string& word, std::string_view option)
{
    if (const auto found = word.empty() ? std::nullopt : measurements.find_platform(word)) {
        return *found;
    }
    const std::vector<std::string> known = measurements.platforms();
    if (known.empty()) {
        throw support::InputError("the files hold no measurements");
    }
    throw support::InputError(
        word.empty()
            ? fmt::format("name the platform to predict from with {}: one of {}", option, support::join(known, "; "))
            : fmt::format("{} {} is not exactly one platform of the measurements; {}", option, support::in_quotes(word),
                          support::suggest(word, known)));
}

Observation observe(const Repetitions& runs, const Measurements& measurements, const std::vector<std::string>& counters)
{
    Observation observation{{}, median_if_any(runs.times), median_if_any(runs.powers)};
    for (const std::string& name : counters) {
        const std::size_t position = measurements.find_counter(name).value_or(
            measurements.find_counter(plain_event_key(name)).value_or(runs.counters.size()));
        observation.counters.push_back(position < runs.counters.size() ? mean_without_outliers(runs.counters[position])
                                                                       : k_not_recorded);
    }
    return observation;
}

Model learn(const LoadedSources& loaded, const std::string& source, const std::vector<std::string>& targets,
            const LearningOptions& options, std::vector<std::string>& remarks)
{
    const Measurements& measurements = loaded.measurements;
    Model model{source, counters_on(measurements, source), {}, !loaded.unitless.contains(source)};
    for (const FileSummary& file : loaded.files) {
        model.columns = model.columns.time.empty() && !file.columns.time.empty() ? file.columns : model.columns;
    }
    std::map<Case, Observation> sources;
    for (const auto& [which, runs] : measurements.cases(source)) {
        sources.emplace(which, observe(runs, measurements, model.counters));
    }
    remark_on_summaries(measurements.cases(source), remarks);
    bool has_spread = remark_on_spread(measurements, source, remarks);
    std::string lack;
    for (const std::string& target : target_platforms(measurements, source, targets)) {
        has_spread = has_spread || remark_on_spread(measurements, target, remarks);
        remark_on_unpaired(measurements, source, target, remarks);
        for (const Quantity quantity : {Quantity::time, Quantity::power}) {
            QuantityModel quantity_model = pair_cases(sources, measurements.cases(target), quantity);
            if (quantity_model.task.kernels() >= k_fewest_kernels) {
                quantity_model.target = target;
                drop_leaks(quantity_model, model.counters, remarks);
                fit_quantity(quantity_model, options);
                model.quantity_models.push_back(std::move(quantity_model));
            } else if (quantity == Quantity::time || !quantity_model.cases.empty()) {
                lack =
                    fmt::format("{} has the {} of {} measured on {} too, and it takes {}", target, name_of(quantity),
                                support::count_of(quantity_model.task.kernels(), "kernel"), source, k_fewest_kernels);
                remarks.push_back("Left out: " + lack + ".");
            }
        }
        if (loaded.unitless.contains(target) != loaded.unitless.contains(source)) {
            remarks.push_back(fmt::format("The times of only one of {} and {} are known to be seconds. If the other's "
                                          "are not, end its column's name with the unit, as in time_ms.",
                                          source, target));
            model.is_in_seconds = false;
        }
    }
    if (model.quantity_models.empty()) {
        throw support::InputError(lack + "; measure more on both, or check that kernels and keys are named alike");
    }
    return model;
}

} // namespace lamarck::tools::predict
