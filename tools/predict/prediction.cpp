#include "tools/predict/prediction.hpp"

#include "support/error.hpp"
#include "support/text.hpp"
#include "tools/predict/model_file.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::tools::predict {
namespace {

/// Drops the models of targets that `words` do not name, unless it is empty. Returns all targets that the model had.
std::vector<std::string> keep_targets(Model& model, const std::vector<std::string>& words)
{
    Measurements known;
    for (const QuantityModel& quantity_model : model.quantity_models) {
        known.add(quantity_model.target, {}, {});
    }
    std::set<std::string> wanted;
    for (const std::string& word : words) {
        wanted.insert(require_platform(known, word, "--to"));
    }
    std::erase_if(model.quantity_models,
                  [&](const QuantityModel& one) { return !wanted.empty() && !wanted.contains(one.target); });
    return known.platforms();
}

/// New measurements are often in a folder or file that is not named for their platform.
std::string source_for(const Model& model, const LoadedSources& loaded, const std::string& word,
                       std::vector<std::string>& remarks)
{
    const std::vector<std::string> known = loaded.measurements.platforms();
    const bool is_lone = word.empty() && known.size() == 1;
    std::string source =
        is_lone ? known.front() : require_platform(loaded.measurements, word.empty() ? model.source : word, "--from");
    const auto predicts_it = [&](const QuantityModel& quantity_model) { return quantity_model.target == source; };
    if (std::any_of(model.quantity_models.begin(), model.quantity_models.end(), predicts_it)) {
        throw support::InputError(fmt::format("the model predicts {} and cannot start from it; give measurements of {}",
                                              support::in_quotes(source), support::in_quotes(model.source)));
    }
    if (source != model.source) {
        remarks.push_back(
            fmt::format("The measurements of {} are taken for those of {}, which the model predicts from.",
                        support::in_quotes(source), support::in_quotes(model.source)));
    }
    if (model.is_in_seconds == loaded.unitless.contains(source)) {
        remarks.emplace_back("Check that these times have the unit of those that the model was learnt from.");
    }
    return source;
}

} // namespace

Prediction predict(const PredictionRequest& request, void (*on_read)(const std::vector<FileSummary>&))
{
    Prediction prediction;
    Model& model = prediction.model;
    InputHints hints{.given = request.columns, .platforms = request.to};
    if (request.saved_model) {
        model = load_model(*request.saved_model);
        hints = {request.columns, model.columns, model.counters, keep_targets(model, request.to)};
    }
    hints.platforms.insert(hints.platforms.begin(), request.from.empty() ? model.source : request.from);
    const LoadedSources loaded = read_sources(request.sources, hints);
    prediction.files = loaded.files;
    on_read(loaded.files);
    const std::string source = request.saved_model ? source_for(model, loaded, request.from, prediction.remarks)
                                                   : require_platform(loaded.measurements, request.from, "--from");
    if (!request.saved_model) {
        model = learn(loaded, source, request.to, request.learning, prediction.remarks);
    }
    if (request.evaluates) {
        for (const QuantityModel& quantity_model : model.quantity_models) {
            prediction.evaluations.push_back(evaluate(quantity_model.task, request.learning));
        }
    }
    prediction.estimates = estimate_cases(model, loaded.measurements, source, prediction.remarks);
    return prediction;
}

} // namespace lamarck::tools::predict
