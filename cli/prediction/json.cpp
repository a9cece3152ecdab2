#include "cli/prediction/printing.hpp"

namespace lamarck::cli {
using namespace tools::predict;
using support::Json;
namespace {

Json understanding_json(const Understanding& file)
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

Json scores_json(const std::vector<RecipeScore>& scores)
{
    Json json = Json::object();
    for (const RecipeScore& score : scores) {
        json.set(score.recipe.name(), score.error);
    }
    return json;
}

Json evaluation_json(const Evaluation& evaluation, const Lesson& lesson)
{
    Json::Array cases;
    for (std::size_t pair = 0; pair < evaluation.pairs.size(); ++pair) {
        const Evaluation::Held& held = evaluation.pairs[pair];
        cases.push_back(Json::object({{"kernel", lesson.cases[pair].kernel},
                                      {"case", lesson.cases[pair].variant},
                                      {"measured", lesson.task.pairs[pair].target},
                                      {"value", held.predicted},
                                      {"low", held.predicted / held.factor},
                                      {"high", held.predicted * held.factor},
                                      {"model", held.recipe.name()}}));
    }
    return Json::object({{"folds", evaluation.folds},
                         {"error", evaluation.error},
                         {"coverage", evaluation.coverage},
                         {"right_platform", evaluation.right_picks},
                         {"baselines", scores_json(evaluation.baselines)},
                         {"held_out", std::move(cases)}});
}

Json figure_json(const std::optional<Figure>& figure)
{
    return !figure ? Json()
                   : Json::object({{"value", figure->value.estimate},
                                   {"low", figure->value.low},
                                   {"high", figure->value.high},
                                   {"measured", figure->is_measured},
                                   {"warnings", Json::array_of(figure->warnings)}});
}

Json outlook_json(const Outlook& outlook)
{
    Json platforms = Json::object();
    for (const Outlook::Platform& one : outlook.platforms) {
        platforms.set(one.name, Json::object({{"time", figure_json(one.time)}, {"power", figure_json(one.power)}}));
    }
    const auto name = [&](std::optional<std::size_t> position) {
        return position ? Json(outlook.platforms[*position].name) : Json();
    };
    return Json::object({{"kernel", outlook.which.kernel},
                         {"case", outlook.which.variant},
                         {"run_on", name(outlook.fastest)},
                         {"clear", outlook.is_clear},
                         {"least_energy_on", name(outlook.thriftiest)},
                         {"platforms", std::move(platforms)}});
}

} // namespace

Json prediction_json(const Prediction& prediction)
{
    Json::Array files;
    for (const Understanding& file : prediction.files) {
        files.push_back(understanding_json(file));
    }
    Json::Array models;
    for (const Lesson& lesson : prediction.model.lessons) {
        const bool is_evaluated = !prediction.evaluations.empty();
        models.push_back(Json::object(
            {{"to", lesson.target},
             {"quantity", name_of(lesson.fitted.quantity)},
             {"kernels", lesson.kernels},
             {"cases", lesson.pairs},
             {"model", lesson.fitted.recipe.name()},
             {"inputs", Json::array_of(inputs_of(lesson, prediction.model))},
             {"interval_factor", lesson.factor},
             {"cross_validation", scores_json(lesson.scores)},
             {"evaluation", is_evaluated ? evaluation_json(prediction.evaluations[models.size()], lesson) : Json()}}));
    }
    Json::Array outlooks;
    for (const Outlook& outlook : prediction.outlooks) {
        outlooks.push_back(outlook_json(outlook));
    }
    return Json::object({{"from", prediction.model.source},
                         {"time_unit", prediction.model.is_in_seconds ? Json("s") : Json()},
                         {"files", std::move(files)},
                         {"models", std::move(models)},
                         {"predictions", std::move(outlooks)},
                         {"remarks", Json::array_of(prediction.remarks)}});
}

} // namespace lamarck::cli
