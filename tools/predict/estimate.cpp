#include "tools/predict/estimate.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::tools::predict {
namespace {

std::optional<Figure> measured_figure(double value)
{
    return std::isnan(value) ? std::nullopt : std::optional(Figure{{value, value, value}, true});
}

Outlook::Platform as_measured(const std::string& name, const Case& which, const Measurements& measurements)
{
    const std::vector<std::string> known = measurements.platforms();
    if (std::find(known.begin(), known.end(), name) == known.end() || !measurements.cases(name).contains(which)) {
        return {name};
    }
    const Observation observation = observe(measurements.cases(name).at(which), measurements, {});
    return {name, measured_figure(observation.time), measured_figure(observation.power)};
}

Figure predicted_figure(const Lesson& lesson, const Observation& source, const Model& model)
{
    const double value = lesson.fitted.predict(source);
    Figure figure{{value, value / lesson.factor, value * lesson.factor}};
    const Inputs inputs(model.counters.size());
    for (const ModelInput& one : lesson.fitted.inputs) {
        const double input = inputs.value(one.position, source);
        const std::string name = inputs.name(one.position, model.counters);
        if (std::isnan(input)) {
            figure.warnings.push_back(name + " is missing");
        } else if (one.seen.is_exceeded_by(input)) {
            figure.warnings.push_back(fmt::format("extrapolates: {} is {:.3g}, and was {:.3g} to {:.3g} in training",
                                                  name, input, one.seen.low, one.seen.high));
        }
    }
    return figure;
}

/// The position of the least of those that are known, if at least two are.
std::optional<std::size_t> least_of(const std::vector<double>& values)
{
    const auto known = std::count_if(values.begin(), values.end(), [](double value) { return value < HUGE_VAL; });
    return known < 2 ? std::nullopt
                     : std::optional<std::size_t>(std::min_element(values.begin(), values.end()) - values.begin());
}

void pick_platforms(Outlook& outlook)
{
    std::vector<double> times;
    std::vector<double> energies;
    for (const Outlook::Platform& one : outlook.platforms) {
        times.push_back(one.time ? one.time->value.estimate : HUGE_VAL);
        energies.push_back(one.power ? times.back() * one.power->value.estimate : HUGE_VAL);
    }
    outlook.fastest = least_of(times);
    outlook.thriftiest = least_of(energies);
    if (outlook.fastest) {
        const Outlook::Platform& best = outlook.platforms[*outlook.fastest];
        outlook.is_clear = std::all_of(outlook.platforms.begin(), outlook.platforms.end(), [&](const auto& other) {
            return &other == &best || !other.time || other.time->value.low > best.time->value.high;
        });
    }
}

} // namespace

std::vector<Outlook> look_ahead(const Model& model, const Measurements& measurements, const std::string& source,
                                std::vector<std::string>& remarks)
{
    std::vector<Outlook> outlooks;
    std::map<Quantity, std::set<Case>> baseless;
    for (const auto& [which, runs] : measurements.cases(source)) {
        const Observation observation = observe(runs, measurements, model.counters);
        Outlook outlook{which, {as_measured(source, which, measurements)}};
        outlook.platforms.front().name = model.source;
        bool predicts = false;
        for (const Lesson& lesson : model.lessons) {
            if (outlook.platforms.size() == 1 || outlook.platforms.back().name != lesson.target) {
                outlook.platforms.push_back(as_measured(lesson.target, which, measurements));
            }
            const Quantity quantity = lesson.fitted.quantity;
            auto& figure = quantity == Quantity::time ? outlook.platforms.back().time : outlook.platforms.back().power;
            if (!figure && lesson.fitted.has_base && std::isnan(observation.of(quantity))) {
                baseless[quantity].insert(which);
            } else if (!figure) {
                figure = predicted_figure(lesson, observation, model);
                predicts = true;
            }
        }
        if (predicts) {
            pick_platforms(outlook);
            outlooks.push_back(std::move(outlook));
        }
    }
    for (const auto& [quantity, cases] : baseless) {
        remarks.push_back(fmt::format("The model needs the {} on {}, which is missing for {}, first for {}.",
                                      name_of(quantity), source, support::count_of(cases.size(), "case"),
                                      support::in_quotes(cases.begin()->kernel)));
    }
    return outlooks;
}

std::vector<std::string> inputs_of(const Lesson& lesson, const Model& model)
{
    std::vector<std::string> names;
    names.reserve(lesson.fitted.inputs.size());
    for (const ModelInput& one : lesson.fitted.inputs) {
        names.push_back(Inputs(model.counters.size()).name(one.position, model.counters));
    }
    return names;
}

} // namespace lamarck::tools::predict
