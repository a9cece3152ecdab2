#include "tools/predict/json.hpp"

namespace lamarck::tools::predict {

using support::Json;
namespace {

Json file_json(const FileSummary& file)
{
    const auto unless_empty = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
    const Columns& columns = file.columns;
    return Json::object({{"file", file.source},
                         {"format", file.format},
                         {"rows", file.rows},
                         {"measured_on", unless_empty(file.platform)},
                         {"kernel", unless_empty(columns.kernel)},
                         {"keys", Json::array_of(columns.keys.value_or(std::vector<std::string>()))},
                         {"platform", unless_empty(columns.platform)},
                         {"time", unless_empty(columns.time)},
                         {"power", unless_empty(columns.power)},
                         {"counters", file.counters},
                         {"ignored", Json::array_of(columns.ignored)}});
}

Json scores_json(const std::vector<ModelScore>& scores)
{
    Json json = Json::object();
    for (const ModelScore& score : scores) {
        json.set(score.model_kind.name(), score.error);
    }
    return json;
}

Json evaluation_json(const Evaluation& evaluation, const QuantityModel& quantity_model)
{
    Json::Array cases;
    for (std::size_t pair = 0; pair < evaluation.pairs.size(); ++pair) {
        const Evaluation::HeldOut& held_out = evaluation.pairs[pair];
        cases.push_back(Json::object({{"kernel", quantity_model.cases[pair].kernel},
                                      {"case", quantity_model.cases[pair].variant},
                                      {"measured", quantity_model.task.pairs[pair].target},
                                      {"value", held_out.predicted},
                                      {"low", held_out.predicted / held_out.factor},
                                      {"high", held_out.predicted * held_out.factor},
                                      {"model", held_out.model_kind.name()}}));
    }
    return Json::object({{"folds", evaluation.folds},
                         {"error", evaluation.error},
                         {"coverage", evaluation.coverage},
                         {"right_platform", evaluation.right_platform_share},
                         {"baselines", scores_json(evaluation.baselines)},
                         {"held_out", std::move(cases)}});
}

Json value_json(const std::optional<QuantityEstimate>& result)
{
    return !result ? Json()
                   : Json::object({{"value", result->value.estimate},
                                   {"low", result->value.low},
                                   {"high", result->value.high},
                                   {"measured", result->is_measured},
                                   {"warnings", Json::array_of(result->warnings)}});
}

Json estimate_json(const Estimate& estimate)
{
    Json platforms = Json::object();
    for (const Estimate::Platform& one : estimate.platforms) {
        platforms.set(one.name, Json::object({{"time", value_json(one.time)}, {"power", value_json(one.power)}}));
    }
    const auto name = [&](std::optional<std::size_t> position) {
        return position ? Json(estimate.platforms[*position].name) : Json();
    };
    return Json::object({{"kernel", estimate.which.kernel},
                         {"case", estimate.which.variant},
                         {"run_on", name(estimate.fastest)},
                         {"clear", estimate.is_clear},
                         {"least_energy_on", name(estimate.least_energy)},
                         {"platforms", std::move(platforms)}});
}

} // namespace

Json prediction_json(const Prediction& prediction)
{
    Json::Array files;
    for (const FileSummary& file : prediction.files) {
        files.push_back(file_json(file));
    }
    Json::Array models;
    for (const QuantityModel& quantity_model : prediction.model.quantity_models) {
        const bool is_evaluated = !prediction.evaluations.empty();
        models.push_back(Json::object(
            {{"to", quantity_model.target},
             {"quantity", name_of(quantity_model.fitted.quantity)},
             {"kernels", quantity_model.kernels},
             {"cases", quantity_model.pairs},
             {"model", quantity_model.fitted.model_kind.name()},
             {"inputs", Json::array_of(inputs_of(quantity_model, prediction.model))},
             {"interval_factor", quantity_model.factor},
             {"cross_validation", scores_json(quantity_model.scores)},
             {"evaluation",
              is_evaluated ? evaluation_json(prediction.evaluations[models.size()], quantity_model) : Json()}}));
    }
    Json::Array estimates;
    for (const Estimate& estimate : prediction.estimates) {
        estimates.push_back(estimate_json(estimate));
    }
    return Json::object({{"from", prediction.model.source},
                         {"time_unit", prediction.model.is_in_seconds ? Json("s") : Json()},
                         {"files", std::move(files)},
                         {"models", std::move(models)},
                         {"predictions", std::move(estimates)},
                         {"remarks", Json::array_of(prediction.remarks)}});
}

} // namespace lamarck::tools::predict
