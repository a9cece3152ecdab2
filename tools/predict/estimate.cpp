#include "tools/predict/estimate.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::tools::predict {
namespace {

std::optional<QuantityEstimate> measured_value(double value)
{
    return std::isnan(value) ? std::nullopt : std::optional(QuantityEstimate{{value, value, value}, true});
}

Estimate::Platform as_measured(const std::string& name, const Case& which, const Measurements& measurements)
{
    const std::vector<std::string> known = measurements.platforms();
    if (std::find(known.begin(), known.end(), name) == known.end() || !measurements.cases(name).contains(which)) {
        return {name};
    }
    const Observation observation = observe(measurements.cases(name).at(which), measurements, {});
    return {name, measured_value(observation.time), measured_value(observation.power)};
}

QuantityEstimate predicted_value(const QuantityModel& quantity_model, const Observation& source, const Model& model)
{
    const double value = quantity_model.fitted.predict(source);
    QuantityEstimate result{{value, value / quantity_model.factor, value * quantity_model.factor}};
    const Inputs inputs(model.counters.size());
    for (const ModelInput& one : quantity_model.fitted.inputs) {
        const double input = inputs.value(one.position, source);
        const std::string name = inputs.name(one.position, model.counters);
        if (std::isnan(input)) {
            result.warnings.push_back(name + " is missing");
        } else if (one.seen.is_exceeded_by(input)) {
            result.warnings.push_back(fmt::format("extrapolates: {} is {:.3g}, and was {:.3g} to {:.3g} in training",
                                                  name, input, one.seen.low, one.seen.high));
        }
    }
    return result;
}

/// The position of the least of those that are known, if at least two are.
std::optional<std::size_t> least_of(const std::vector<double>& values)
{
    const auto known = std::count_if(values.begin(), values.end(), [](double value) { return value < HUGE_VAL; });
    return known < 2 ? std::nullopt
                     : std::optional<std::size_t>(std::min_element(values.begin(), values.end()) - values.begin());
}

void pick_platforms(Estimate& estimate)
{
    std::vector<double> times;
    std::vector<double> energies;
    for (const Estimate::Platform& one : estimate.platforms) {
        times.push_back(one.time ? one.time->value.estimate : HUGE_VAL);
        energies.push_back(one.power ? times.back() * one.power->value.estimate : HUGE_VAL);
    }
    estimate.fastest = least_of(times);
    estimate.least_energy = least_of(energies);
    if (estimate.fastest) {
        const Estimate::Platform& best = estimate.platforms[*estimate.fastest];
        estimate.is_clear = std::all_of(estimate.platforms.begin(), estimate.platforms.end(), [&](const auto& other) {
            return &other == &best || !other.time || other.time->value.low > best.time->value.high;
        });
    }
}

} // namespace

std::vector<Estimate> estimate_cases(const Model& model, const Measurements& measurements, const std::string& source,
                                     std::vector<std::string>& remarks)
{
    std::vector<Estimate> estimates;
    std::map<Quantity, std::set<Case>> without_base;
    for (const auto& [which, runs] : measurements.cases(source)) {
        const Observation observation = observe(runs, measurements, model.counters);
        Estimate estimate{which, {as_measured(source, which, measurements)}};
        estimate.platforms.front().name = model.source;
        bool predicts = false;
        for (const QuantityModel& quantity_model : model.quantity_models) {
            if (estimate.platforms.size() == 1 || estimate.platforms.back().name != quantity_model.target) {
                estimate.platforms.push_back(as_measured(quantity_model.target, which, measurements));
            }
            const Quantity quantity = quantity_model.fitted.quantity;
            auto& result =
                quantity == Quantity::time ? estimate.platforms.back().time : estimate.platforms.back().power;
            if (!result && quantity_model.fitted.has_base && std::isnan(observation.of(quantity))) {
                without_base[quantity].insert(which);
            } else if (!result) {
                result = predicted_value(quantity_model, observation, model);
                predicts = true;
            }
        }
        if (predicts) {
            pick_platforms(estimate);
            estimates.push_back(std::move(estimate));
        }
    }
    for (const auto& [quantity, cases] : without_base) {
        remarks.push_back(fmt::format("The model needs the {} on {}, which is missing for {}, first for {}.",
                                      name_of(quantity), source, support::count_of(cases.size(), "case"),
                                      support::in_quotes(cases.begin()->kernel)));
    }
    return estimates;
}

std::vector<std::string> inputs_of(const QuantityModel& quantity_model, const Model& model)
{
    std::vector<std::string> names;
    names.reserve(quantity_model.fitted.inputs.size());
    for (const ModelInput& one : quantity_model.fitted.inputs) {
        names.push_back(Inputs(model.counters.size()).name(one.position, model.counters));
    }
    return names;
}

} // namespace lamarck::tools::predict
