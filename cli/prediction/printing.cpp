#include "cli/prediction/printing.hpp"

#include "cli/printing/output.hpp"
#include "models/summary.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::cli {
using namespace tools::predict;
namespace {

using TextTable = std::vector<std::vector<std::string>>;

std::string percent(double share)
{
    return fmt::format("{:.1f} %", 100 * share);
}

std::string case_count(const QuantityModel& quantity_model)
{
    return support::count_of(quantity_model.pairs, "case") + " of " +
           support::count_of(quantity_model.kernels, "kernel");
}

void print_quantity_model(const QuantityModel& quantity_model, const Model& model)
{
    const ModelKind& model_kind = quantity_model.fitted.model_kind;
    print(fmt::format("The {} on {} from {}, learnt from {}:", name_of(quantity_model.fitted.quantity),
                      quantity_model.target, model.source, case_count(quantity_model)));
    TextTable rows{{"model", "median error in cross-validation"}};
    for (const ModelScore& score : quantity_model.scores) {
        rows.push_back(
            {score.model_kind.name(), percent(score.error) + (score.model_kind == model_kind ? "  chosen" : "")});
    }
    print_table(quantity_model.scores.empty() ? TextTable{{"model: " + model_kind.name()}} : rows, "  ");
    if (model_kind.learner == Learner::blend && quantity_model.scores.size() > 2) {
        print("  No other model beats the blend by more than luck with these kernels could explain.");
    }
    const std::vector<std::string> inputs = inputs_of(quantity_model, model);
    print("  It reads: " + (inputs.empty() ? "nothing" : support::join(inputs, ", ")));
    print(fmt::format("  {:.0f} % intervals reach {:.3g} times below and above.\n", 100 * k_interval_share,
                      quantity_model.factor));
}

void print_quantity_models(const Model& model)
{
    if (model.quantity_models.size() <= 2) {
        for (const QuantityModel& quantity_model : model.quantity_models) {
            print_quantity_model(quantity_model, model);
        }
        return;
    }
    TextTable rows{{"From " + model.source + " to", "", "learnt from", "model", "interval"}};
    for (const QuantityModel& quantity_model : model.quantity_models) {
        rows.push_back({quantity_model.target, name_of(quantity_model.fitted.quantity), case_count(quantity_model),
                        quantity_model.fitted.model_kind.name(), fmt::format("{:.3g} times", quantity_model.factor)});
    }
    print_table(rows);
    print("");
}

void print_evaluations(const Prediction& prediction)
{
    TextTable rows{{"", "", "lamarck"}};
    for (const ModelKind& model_kind : baseline_kinds()) {
        rows[0].push_back(model_kind.name());
    }
    rows[0].insert(rows[0].end(), {"in the interval", "right platform"});
    std::vector<std::vector<double>> time_errors(baseline_kinds().size() + 1);
    bool is_singly = true;
    for (const Evaluation& evaluation : prediction.evaluations) {
        const QuantityModel& quantity_model = prediction.model.quantity_models[rows.size() - 1];
        rows.push_back({quantity_model.target, name_of(quantity_model.fitted.quantity)});
        for (std::size_t column = 0; column < time_errors.size(); ++column) {
            const double error = column == 0 ? evaluation.error : evaluation.baselines[column - 1].error;
            rows.back().push_back(percent(error));
            if (quantity_model.fitted.quantity == Quantity::time) {
                time_errors[column].push_back(error);
            }
        }
        rows.back().push_back(percent(evaluation.coverage));
        rows.back().push_back(evaluation.right_platform_share ? percent(*evaluation.right_platform_share) : "");
        is_singly = is_singly && evaluation.folds == quantity_model.kernels;
    }
    if (time_errors[0].size() > 2) {
        rows.push_back({"median", "time"});
        for (const std::vector<double>& errors : time_errors) {
            rows.back().push_back(percent(models::median(errors)));
        }
    }
    print(fmt::format("Median error with {} left out in turn, also of choosing model, inputs and interval:",
                      is_singly ? "each kernel" : "groups of kernels"));
    print_table(rows, "  ");
    print("");
}

std::string value_text(const std::optional<QuantityEstimate>& one)
{
    if (!one) {
        return "";
    }
    const models::Interval& value = one->value;
    const auto brief = [](double number) { return figure(support::round_to_digits(number, 3)); };
    return one->is_measured ? figure(value.estimate) + " measured"
                            : fmt::format("{} ({} to {})", brief(value.estimate), brief(value.low), brief(value.high));
}

void print_estimate(const Estimate& estimate, bool is_in_seconds)
{
    std::string title = estimate.which.name();
    if (estimate.fastest) {
        title += fmt::format(": run it on {}{}", estimate.platforms[*estimate.fastest].name,
                             estimate.is_clear ? "" : " (the intervals leave it open)");
    }
    print(title +
          (estimate.least_energy ? "; least energy on " + estimate.platforms[*estimate.least_energy].name : ""));
    TextTable rows;
    std::vector<std::string> warnings;
    for (const Estimate::Platform& one : estimate.platforms) {
        rows.push_back({one.name, one.time ? (is_in_seconds ? "seconds " : "time ") + value_text(one.time) : "",
                        one.power ? "power " + value_text(one.power) : ""});
        for (const auto* known : {&one.time, &one.power}) {
            if (const std::size_t count = *known ? (*known)->warnings.size() : 0; count > 0) {
                warnings.push_back(
                    fmt::format("  Warning for the {} on {}: {}{}", known == &one.time ? "time" : "power", one.name,
                                (*known)->warnings.front(), count > 1 ? fmt::format("; and {} more", count - 1) : ""));
            }
        }
    }
    print_table(rows, "  ");
    std::for_each(warnings.begin(), warnings.end(), print);
}

} // namespace

void remark_on_files(const std::vector<FileSummary>& files)
{
    for (const FileSummary& file : files) {
        std::vector<std::string> roles;
        const auto add = [&](std::string_view role, const std::string& names) {
            if (!names.empty()) {
                roles.push_back(fmt::format("{}: {}", role, names));
            }
        };
        add("kernel", file.columns.kernel);
        add("keys", support::join(file.columns.keys.value_or(std::vector<std::string>()), ", "));
        add("platform", file.columns.platform);
        add("measured on", file.platform);
        add("time", file.columns.time);
        add("power", file.columns.power);
        roles.push_back(support::count_of(file.counters, "counter"));
        add("ignored", support::join(file.columns.ignored, ", "));
        remark(fmt::format("{} ({}, {}): {}", file.source, file.format,
                           support::count_of(file.rows, file.format == "table" ? "row" : "run"),
                           support::join(roles, "; ")));
    }
}

void print_prediction(const Prediction& prediction)
{
    print_quantity_models(prediction.model);
    if (!prediction.evaluations.empty()) {
        print_evaluations(prediction);
    }
    for (const Estimate& estimate : prediction.estimates) {
        print_estimate(estimate, prediction.model.is_in_seconds);
    }
    if (prediction.estimates.empty() && prediction.evaluations.empty()) {
        print("There is nothing to predict. Add kernels that were measured on " + prediction.model.source + " alone.");
    }
}

} // namespace lamarck::cli
