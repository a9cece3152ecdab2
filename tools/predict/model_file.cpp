#include "tools/predict/model_file.hpp"

#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/formats/json_field.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::tools::predict {
using support::Json;
using support::JsonField;
namespace {

constexpr std::string_view k_model_format = "lamarck prediction model";

/// Files of every released version must go on giving the same answers; the tests keep some.
constexpr std::int64_t k_model_version = 1;
constexpr std::uint64_t k_most_model_bytes = 1U << 30U;

const std::vector<std::string> k_regressor_kinds{"linear", "quadratic", "network", "forest"};

/// As one text, since a forest has more numbers than a JSON document may have values.
std::string reals_text(const std::vector<double>& values)
{
    std::string text;
    for (const double value : values) {
        text += fmt::format("{}{}", text.empty() ? "" : " ", value);
    }
    return text;
}

std::vector<double> read_reals(const JsonField& field, std::optional<std::size_t> count = std::nullopt)
{
    std::vector<double> values;
    for (const std::string& word : support::split_words(field.text())) {
        const std::optional<double> value = support::parse_real(word);
        if (!value) {
            field.expected("numbers");
        }
        values.push_back(*value);
    }
    if (count && values.size() != *count) {
        field.expected(support::count_of(*count, "number"));
    }
    return values;
}

std::string range_text(const Range& range)
{
    return reals_text({range.low, range.high});
}

Range read_range(const JsonField& field)
{
    const std::vector<double> ends = read_reals(field, 2);
    if (!(ends[0] <= ends[1])) {
        field.expected("the lower end first");
    }
    return {ends[0], ends[1]};
}

Json input_json(const ModelInput& input)
{
    const Scaler& scaler = input.scaler;
    return Json::object({{"position", input.position},
                         {"seen", range_text(input.seen)},
                         {"fitted", range_text(scaler.range)},
                         {"scale", reals_text({scaler.least, scaler.mean, scaler.deviation})}});
}

ModelInput read_input(const JsonField& field, const Inputs& inputs)
{
    const std::vector<double> scale = read_reals(field.at("scale"), 3);
    return {static_cast<std::size_t>(field.at("position").integer(0, static_cast<std::int64_t>(inputs.size()) - 1)),
            read_range(field.at("seen")),
            {read_range(field.at("fitted")), scale[0], scale[1], scale[2]}};
}

Json regressor_json(const models::Regressor& regressor)
{
    Json::Array rows(regressor.rows.size());
    std::transform(regressor.rows.begin(), regressor.rows.end(), rows.begin(), reals_text);
    return Json::object(
        {{"kind", k_regressor_kinds[static_cast<std::size_t>(regressor.kind)]}, {"rows", std::move(rows)}});
}

models::Regressor read_regressor(const JsonField& field, std::size_t width)
{
    models::Regressor regressor{static_cast<models::Regressor::Kind>(field.at("kind").choice(k_regressor_kinds)), {}};
    for (const JsonField& row : field.at("rows").items()) {
        regressor.rows.push_back(read_reals(row));
    }
    if (!regressor.takes(width)) {
        field.refuse("its rows do not fit its kind and the inputs");
    }
    return regressor;
}

Json quantity_model_json(const QuantityModel& quantity_model)
{
    const FittedModel& fitted = quantity_model.fitted;
    Json::Array inputs(fitted.inputs.size());
    std::transform(fitted.inputs.begin(), fitted.inputs.end(), inputs.begin(), input_json);
    Json::Array regressors(fitted.regressors.size());
    std::transform(fitted.regressors.begin(), fitted.regressors.end(), regressors.begin(), regressor_json);
    return Json::object({{"target", quantity_model.target},
                         {"quantity", name_of(fitted.quantity)},
                         {"kernels", quantity_model.kernels},
                         {"cases", quantity_model.pairs},
                         {"learner", learner_names()[static_cast<std::size_t>(fitted.model_kind.learner)]},
                         {"response", response_names()[static_cast<std::size_t>(fitted.model_kind.response)]},
                         {"factor", reals_text({quantity_model.factor})},
                         {"has_base", fitted.has_base},
                         {"ratio", reals_text({fitted.ratio})},
                         {"allowed", range_text(fitted.allowed)},
                         {"trust", reals_text({fitted.blend_weight})},
                         {"inputs", std::move(inputs)},
                         {"regressors", std::move(regressors)}});
}

QuantityModel read_quantity_model(const JsonField& field, const Inputs& inputs)
{
    const auto real = [&](std::string_view key) { return read_reals(field.at(key), 1).front(); };
    const auto count = [&](std::string_view key) {
        return static_cast<std::size_t>(field.at(key).integer(1, INT32_MAX));
    };
    FittedModel fitted{{static_cast<Learner>(field.at("learner").choice(learner_names())),
                        static_cast<Response>(field.at("response").choice(response_names()))},
                       static_cast<Quantity>(field.at("quantity").choice({"time", "power"})),
                       field.at("has_base").boolean(),
                       real("ratio"),
                       read_range(field.at("allowed")),
                       real("trust")};
    for (const JsonField& input : field.at("inputs").items()) {
        fitted.inputs.push_back(read_input(input, inputs));
    }
    for (const JsonField& regressor : field.at("regressors").items()) {
        fitted.regressors.push_back(read_regressor(regressor, fitted.inputs.size()));
    }
    return {field.at("target").text(), std::move(fitted), real("factor"), count("kernels"), count("cases")};
}

std::vector<std::string> texts_in(const JsonField& list)
{
    std::vector<std::string> texts;
    for (const JsonField& item : list.items()) {
        texts.push_back(item.text());
    }
    return texts;
}

Model read_model(const JsonField& content)
{
    const JsonField columns = content.at("columns");
    Model model{content.at("source").text(),
                texts_in(content.at("counters")),
                {columns.at("kernel").text(), columns.at("platform").text(), columns.at("time").text(),
                 columns.at("power").text(), texts_in(columns.at("keys"))},
                content.at("in_seconds").boolean()};
    for (const JsonField& quantity_model : content.at("lessons").items()) {
        model.quantity_models.push_back(read_quantity_model(quantity_model, Inputs(model.counters.size())));
    }
    return model;
}

} // namespace

std::string model_text(const Model& model)
{
    Json::Array quantity_models;
    for (const QuantityModel& quantity_model : model.quantity_models) {
        quantity_models.push_back(quantity_model_json(quantity_model));
    }
    const Columns& columns = model.columns;
    const Json content = Json::object(
        {{"source", model.source},
         {"counters", Json::array_of(model.counters)},
         {"columns", Json::object({{"kernel", columns.kernel},
                                   {"platform", columns.platform},
                                   {"time", columns.time},
                                   {"power", columns.power},
                                   {"keys", Json::array_of(columns.keys.value_or(std::vector<std::string>()))}})},
         {"in_seconds", model.is_in_seconds},
         {"lessons", std::move(quantity_models)}});
    return Json::object({{"format", k_model_format},
                         {"version", k_model_version},
                         {"checksum", support::digest_of(content.dump()).hex()},
                         {"model", content}})
               .pretty() +
           "\n";
}

Model parse_model(std::string_view text, const std::string& source)
{
    if (!support::contains(text.substr(0, 200), k_model_format)) {
        throw support::InputError(source + ": this is no model; name a file that `lamarck predict --save` wrote");
    }
    std::int64_t version = 0;
    try {
        const Json json = support::parse_json(text, source);
        const JsonField root(json);
        version = root.at("version").integer(1, INT32_MAX);
        if (version == k_model_version) {
            Model model = read_model(root.at("model"));
            if (root.at("checksum").text() != support::digest_of(root.at("model").json().dump()).hex()) {
                root.at("checksum").refuse("it does not fit the content");
            }
            return model;
        }
    } catch (const support::InputError& error) {
        throw support::InputError(fmt::format(
            "{}\nThe model is damaged; restore it from a copy, or learn and --save it again.", error.what()));
    }
    throw support::InputError(fmt::format("{}: this model has version {}, and this program reads version {}; use a "
                                          "newer lamarck, or learn and --save it again",
                                          source, version, k_model_version));
}

Model load_model(const std::filesystem::path& file)
{
    return parse_model(support::read_text(file, k_most_model_bytes), file.string());
}

} // namespace lamarck::tools::predict
