// The JSON of the GPU tuners: T4, Kernel Tuner's cache, and KTT's own.

#include "results/tables/tool_layouts.hpp"
#include "support/error.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

namespace lamarck::results {
using problems::Status;
using problems::Value;
using support::Json;
using support::JsonField;
namespace {

/// What old versions of Kernel Tuner give as the objective of a failure.
constexpr double k_failure_figure = 1e20;

std::optional<double> figure_in(const Json& json)
{
    return number_in(json) == k_failure_figure ? std::nullopt : number_in(json);
}

/// Without a status it was not run, as it breaks a constraint.
void end_entry(TableBuilder& builder, std::optional<Status> status)
{
    status ? builder.end_row(*status) : builder.leave_out("that the other tuner's constraints forbade");
}

/// Where a metric has no unit of its own.
void assume_unit(TableBuilder& builder, const std::string& metric, const std::string& unit)
{
    if (builder.has(metric, Role::metric) && builder.column(metric, Role::metric).heading.unit.empty()) {
        builder.column(metric, Role::metric).heading.unit = support::unit_symbol(unit);
    }
}

std::optional<Status> t4_status(const JsonField& entry)
{
    static const std::vector<std::optional<Status>> k_statuses{
        Status::ok, Status::build_failed, Status::run_failed, Status::timeout, Status::wrong_output, std::nullopt};
    const auto status =
        k_statuses[entry.at("invalidity")
                       .choice({"correct", "compile", "runtime", "timeout", "correctness", "constraints"})];
    const bool lacked_memory = status == Status::run_failed && entry.text_or("status", "") == "out_of_memory";
    return lacked_memory ? Status::out_of_memory : status;
}

/// False if it has no number.
bool add_measurement(const JsonField& measurement, bool is_ok, TableBuilder& builder)
{
    const std::string& name = measurement.at("name").text();
    const auto value = measurement.find("value");
    if (value && is_ok && !number_in(value->json()) &&
        (name == "time" || support::is_among(name, builder.layout().objectives))) {
        value->expected("a number in a result that is \"correct\", without quotes and with a decimal point");
    }
    const auto figure = value ? figure_in(value->json()) : std::nullopt;
    builder.set_metric(name, figure, is_ok ? measurement.text_or("unit", "") : "");
    return figure.has_value();
}

void add_t4_times(const JsonField& times, TableBuilder& builder, bool needs_time)
{
    if (const auto runs = needs_time ? times.list_of("runtimes") : std::vector<JsonField>(); !runs.empty()) {
        double sum = 0;
        std::for_each(runs.begin(), runs.end(), [&](const JsonField& run) { sum += run.number(); });
        builder.set_metric("time", sum / static_cast<double>(runs.size()));
    }
    // The schema has one spelling, and the files in use have the other.
    for (const std::string_view key : {"compilation", "compilation_time"}) {
        if (const auto compilation = times.find(key)) {
            builder.set_metric(std::string(k_compile_time), figure_in(compilation->json()));
        }
    }
}

void add_t4_entry(const JsonField& entry, TableBuilder& builder)
{
    builder.begin_row(entry.json().origin().line);
    for (const JsonField& setting : entry.at("configuration").members()) {
        builder.set_parameter(setting.key(), setting.json());
    }
    if (std::vector<std::string>& objectives = builder.layout().objectives; objectives.empty()) {
        for (const JsonField& name : entry.list_of("objectives")) {
            objectives.push_back(name.text());
        }
    }
    const auto status = t4_status(entry);
    bool is_measured = false;
    for (const JsonField& measurement : entry.list_of("measurements")) {
        is_measured = add_measurement(measurement, status == Status::ok, builder) || is_measured;
    }
    if (const auto times = entry.find("times")) {
        add_t4_times(*times, builder, status == Status::ok && !is_measured);
    }
    if (entry.boolean_or(k_outside_column, false)) {
        builder.mark_as_outside();
    }
    end_entry(builder, status);
}

/// All but `timeunit` are lamarck's own.
void read_t4_metadata(const JsonField& metadata, TableBuilder& builder)
{
    const auto own = metadata.find("lamarck");
    // Release 0.1.0 wrote seconds where it knew no unit.
    if (!own || own->boolean_or("timeunit_is_known", true)) {
        assume_unit(builder, "time", metadata.text_or("timeunit", ""));
    }
    assume_unit(builder, std::string(k_compile_time), metadata.text_or("timeunit", ""));
    if (own) {
        StatedLayout& layout = builder.layout();
        layout.name = own->text_or("problem", "");
        layout.family = own->text_or("family", "");
        layout.device = own->text_or("platform", "");
        for (const JsonField& aspect : own->members_of("aspects")) {
            layout.aspects[aspect.key()] = aspect.text();
        }
        for (const JsonField& name : own->members_of("directions")) {
            builder.column(name.key(), Role::metric).heading.direction =
                static_cast<problems::Direction>(name.choice({"minimize", "maximize"}));
        }
    }
}

std::optional<Status> cache_status(const JsonField& entry, const std::string& objective)
{
    const auto figure = entry.find(objective);
    const auto error = entry.find("__error__");
    // Where a derived metric is the objective, the failure may stand only under `time`.
    for (const auto& mark : {error, figure, entry.find("time")}) {
        if (mark && mark->json().as<std::string>() != nullptr) {
            const std::string& text = mark->text();
            if (!text.ends_with("Config")) {
                mark->expected("a number, without quotes and with a decimal point, or one of Kernel Tuner's failures");
            }
            return text == "InvalidConfig"             ? std::nullopt
                   : text == "CompilationFailedConfig" ? std::optional(Status::build_failed)
                                                       : std::optional(Status::run_failed);
        }
    }
    return !figure || number_in(figure->json()) == k_failure_figure ? Status::run_failed : Status::ok;
}

void add_cache_entry(const JsonField& entry, const std::vector<std::string>& parameters, TableBuilder& builder)
{
    builder.begin_row(entry.json().origin().line);
    std::size_t given = 0;
    for (const JsonField& member : entry.members()) {
        if (member.json().find(parameters.front()) != nullptr) {
            entry.refuse("this entry runs into the next; close its bracket, or remove its line");
        }
        if (builder.has(member.key(), Role::parameter)) {
            builder.set_parameter(member.key(), member.json());
            ++given;
        } else if (!support::is_among(member.key(),
                                      {"verification_time", "benchmark_time", "strategy_time", "framework_time"})) {
            builder.set_metric(member.key(), figure_in(member.json()));
        }
    }
    if (given < parameters.size()) {
        entry.refuse("this entry lacks one of the \"tune_params_keys\"; complete it, or remove its line");
    }
    end_entry(builder, cache_status(entry, builder.layout().objectives.front()));
}

Value declared_value(const JsonField& field)
{
    const Json& json = field.json();
    const bool is_nested = json.as<Json::Array>() != nullptr || json.as<Json::Object>() != nullptr;
    return json.is_null() ? Value() : is_nested ? Value(json.dump()) : Value::from_json(field);
}

/// Returns the names of the parameters.
std::vector<std::string> read_cache_head(const JsonField& head, TableBuilder& builder)
{
    StatedLayout& layout = builder.layout();
    layout.name = layout.family = head.text_or("kernel_name", "");
    layout.device = head.text_or("device_name", "");
    std::vector<std::string> extents;
    for (const JsonField& extent : head.list_of("problem_size")) {
        extents.push_back(problems::whole_if_possible(declared_value(extent)).str());
    }
    if (const std::string size = support::join(extents, "x"); !size.empty() && size != "callable") {
        layout.aspects["problem_size"] = size;
        layout.name += layout.name.empty() ? "" : "-" + size;
    }
    for (const JsonField& objective : head.list_of("objective")) {
        layout.objectives.push_back(objective.text());
    }
    layout.objectives.resize(std::max<std::size_t>(layout.objectives.size(), 1), "time");
    std::vector<std::string> parameters;
    const auto lists = head.find("tune_params");
    for (const JsonField& key : head.at("tune_params_keys").items()) {
        if (!builder.has(key.text(), Role::parameter)) {
            std::vector<Value>& values = builder.column(parameters.emplace_back(key.text()), Role::parameter).declared;
            for (const JsonField& value : lists ? lists->list_of(key.text()) : std::vector<JsonField>()) {
                values.push_back(declared_value(value));
            }
        }
    }
    if (parameters.empty()) {
        head.at("tune_params_keys").expected("the names of the parameters");
    }
    return parameters;
}

} // namespace

std::optional<double> number_in(const Json& json)
{
    if (const auto* whole = json.as<std::int64_t>()) {
        return static_cast<double>(*whole);
    }
    return json.as<double>() != nullptr ? std::optional(*json.as<double>()) : std::nullopt;
}

StatedTable read_t4(const support::JsonParts& parts, const std::string& source)
{
    TableBuilder builder("t4", source);
    for (const support::JsonPiece& entry : parts.entries) {
        add_t4_entry(JsonField(entry.parse(source)), builder);
    }
    if (const auto metadata = JsonField(parts.head).find("metadata")) {
        read_t4_metadata(*metadata, builder);
    }
    return builder.finish();
}

StatedTable read_ktt(const support::JsonParts& parts, const std::string& source)
{
    constexpr std::array k_statuses{Status::ok, Status::run_failed, Status::wrong_output, Status::build_failed,
                                    Status::run_failed};
    TableBuilder builder("ktt", source);
    const JsonField metadata = JsonField(parts.head).at("Metadata");
    StatedLayout& layout = builder.layout();
    layout.device = metadata.text_or("Device", "");
    layout.objectives = {"time"};
    for (const support::JsonPiece& piece : parts.entries) {
        const Json json = piece.parse(source);
        const JsonField entry(json);
        const std::string kernel = entry.text_or("KernelName", "");
        if (!layout.name.empty() && kernel != layout.name) {
            entry.refuse(fmt::format("this result is of {}, and those before of {}; save each kernel's results apart",
                                     support::in_quotes(kernel), support::in_quotes(layout.name)));
        }
        layout.name = layout.family = kernel;
        builder.begin_row(piece.line);
        for (const JsonField& pair : entry.at("Configuration").items()) {
            builder.set_parameter(pair.at("Name").text(), pair.at("Value").json());
        }
        const Status status = k_statuses.at(entry.at("Status").choice(
            {"ok", "computationfailed", "validationfailed", "compilationfailed", "devicelimitsexceeded"}));
        if (status == Status::ok) {
            builder.set_metric("time", entry.at("TotalDuration").number(), metadata.at("TimeUnit").text());
        }
        builder.end_row(status);
    }
    return builder.finish();
}

StatedTable read_cache(const support::JsonParts& parts, const std::string& source)
{
    TableBuilder builder("cache", source);
    StatedLayout& layout = builder.layout();
    layout.may_be_empty = true;
    const JsonField head(parts.head);
    const bool has_head = !parts.entries.empty() || !parts.was_cut;
    const std::vector<std::string> parameters = has_head ? read_cache_head(head, builder) : std::vector<std::string>();
    for (const support::JsonPiece& entry : parts.entries) {
        add_cache_entry(JsonField(entry.parse(source)), parameters, builder);
    }
    if (builder.has("time", Role::metric) && !builder.has(layout.objectives.front(), Role::metric)) {
        head.at("objective").expected("a metric that the entries have");
    }
    assume_unit(builder, "time", "ms");
    assume_unit(builder, std::string(k_compile_time), "ms");
    // Otherwise one lost bracket would pass for the end of the file, and take all later entries with it.
    if (support::contains(parts.fragment.text, "},\n")) {
        throw support::InputError(
            fmt::format("{}:{}: this entry runs into the next; close its bracket, or remove its line", source,
                        parts.fragment.line));
    }
    if (parts.was_cut) {
        layout.notes.push_back(
            parts.fragment.text.empty()
                ? "The cache is unfinished, as a running or killed search leaves it. All its entries were read."
                : fmt::format("The cache is cut off within the entry at line {}, which was left out.",
                              parts.fragment.line));
    }
    return builder.finish();
}

} // namespace lamarck::results
