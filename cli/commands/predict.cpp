#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/prediction/printing.hpp"
#include "cli/printing/output.hpp"
#include "results/output_guard/guard.hpp"
#include "support/files.hpp"
#include "tools/predict/json.hpp"
#include "tools/predict/model_file.hpp"

#include <algorithm>

namespace lamarck::cli {
namespace {

namespace predict = tools::predict;

struct PredictOptions {
    predict::PredictionRequest request;
    std::filesystem::path database;
    std::filesystem::path save_to;
    bool as_json = false;
};

/// `PATH` or `PLATFORM=PATH`.
predict::Source parse_source(const std::string& text)
{
    const std::size_t equals = text.find('=');
    std::error_code ignored;
    if (equals == std::string::npos || std::filesystem::exists(text, ignored)) {
        return {text, ""};
    }
    return {text.substr(equals + 1), text.substr(0, equals)};
}

int run_predict(PredictOptions options, const std::vector<Command::Given>& given)
{
    predict::PredictionRequest& request = options.request;
    const auto names_database = [](const Command::Given& one) { return one.name == "--db"; };
    if (request.sources.empty() || std::any_of(given.begin(), given.end(), names_database)) {
        request.sources.push_back({options.database, ""});
    }
    if (request.saved_model && (request.evaluates || request.learning.learner || request.learning.response)) {
        throw support::InputError("--load takes the model as it is; leave out --evaluate, --model and --response");
    }
    if (!options.save_to.empty()) {
        results::CommandInputs inputs{.databases = {options.database}};
        for (const predict::Source& source : request.sources) {
            inputs.add(source.path);
        }
        inputs.add(request.saved_model.value_or(""));
        results::guard_output_in_folder({"--save", options.save_to}, inputs);
    }
    const predict::Prediction prediction = predict::predict(request, remark_on_files);
    std::for_each(prediction.remarks.begin(), prediction.remarks.end(), remark);
    if (!options.save_to.empty()) {
        support::write_atomically(options.save_to, predict::model_text(prediction.model));
        remark("Wrote " + options.save_to.string() + ".");
    }
    if (options.as_json) {
        print_json(prediction_json(prediction));
    } else {
        print_prediction(prediction);
    }
    return 0;
}

void add_column_options(const Command& command, predict::Columns& columns)
{
    command.option("--kernel-column", "NAME",
                   "The column that names the kernel, which cross-validation leaves out as a whole; for a database, "
                   "give problem or configuration",
                   text_into(columns.kernel));
    command.options("--key-column", "NAME",
                    "A column that distinguishes the cases of one kernel, such as a size; may be repeated, or none",
                    [&columns](const std::string& text) {
                        columns.keys = columns.keys.value_or(std::vector<std::string>());
                        if (text != "none") {
                            columns.keys->push_back(text);
                        }
                    });
    command.option("--platform-column", "NAME", "The column that names the platform", text_into(columns.platform));
    command.option("--time-column", "NAME", "The column or metric that holds the time", text_into(columns.time));
    command.option("--power-column", "NAME", "The column or metric that holds the power", text_into(columns.power));
    command.options("--ignore-column", "NAME", "Do not use this column or metric as a counter",
                    [&columns](const std::string& text) { columns.ignored.push_back(text); });
}

} // namespace

void add_predict(const Command& root)
{
    const Command command =
        root.subcommand("predict", "Predict a kernel's time and power on other platforms, and recommend one",
                        "lamarck predict kernels.csv --from cpu --to gpu --evaluate --save gpu.model");
    const auto options = std::make_shared<PredictOptions>();
    predict::PredictionRequest& request = options->request;
    command.optional_arguments("FILE",
                               "Tables, output of perf stat or nvprof, databases, or folders of these; PLATFORM=FILE "
                               "names the platform of a file (default: the database)",
                               [&request](const std::string& text) { request.sources.push_back(parse_source(text)); });
    command.option("--from", "PLATFORM", "The platform on which the counters were measured", text_into(request.from));
    command.options("--to", "PLATFORM", "The platform to predict for; may be repeated (default: all others)",
                    [&request](const std::string& text) { request.to.push_back(text); });
    command.flag("--evaluate",
                 "Cross-validate by leaving out each kernel, and compare the errors with those of simple baselines",
                 request.evaluates);
    command.option(
        "--model", "KIND",
        "The model: ratio, linear, quadratic, network, forest or blend (default: chosen by cross-validation)",
        [&request](const std::string& text) {
            request.learning.learner = static_cast<predict::Learner>(parse_choice(text, predict::learner_names()));
        });
    command.option("--response", "KIND",
                   "What the model predicts: value, log-value or log-ratio (default: chosen by cross-validation)",
                   [&request](const std::string& text) {
                       request.learning.response =
                           static_cast<predict::Response>(parse_choice(text, predict::response_names()));
                   });
    command.option("--save", "FILE", "Save the trained model to this file", path_into(options->save_to));
    command.option("--load", "FILE", "Use a saved model instead of training one",
                   [&request](const std::string& text) { request.saved_model = text; });
    add_column_options(command, request.columns);
    add_database(command, options->database);
    add_json(command, options->as_json);
    command.action([options, command] { return run_predict(*options, command.given()); });
}

} // namespace lamarck::cli
