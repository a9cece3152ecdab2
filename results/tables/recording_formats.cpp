#include "problems/file/headings.hpp"
#include "problems/file/problem_file.hpp"
#include "results/tables/recording.hpp"
#include "support/error.hpp"
#include "support/formats/csv.hpp"
#include "support/formats/json_field.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::results {
using problems::Status;
using problems::Value;
using support::Json;
using support::JsonField;
namespace {

/// What old versions of Kernel Tuner give as the objective of a failure.
constexpr double k_failure_figure = 1e20;

std::optional<double> number_in(const Json& json)
{
    if (const auto* whole = json.as<std::int64_t>()) {
        return static_cast<double>(*whole);
    }
    return json.as<double>() != nullptr ? std::optional(*json.as<double>()) : std::nullopt;
}

/// Python's tuples are lists in JSON, and become texts here.
Value setting_from(const JsonField& field)
{
    const Json& json = field.json();
    const bool is_nested = json.as<Json::Array>() != nullptr || json.as<Json::Object>() != nullptr;
    return json.is_null() ? Value() : is_nested ? Value(json.dump()) : Value::from_json(field);
}

/// What both formats need while their entries are read.
class RecordingBuilder {
public:
    explicit RecordingBuilder(Recording& recording) : m_recording(recording) {}

    std::size_t parameter(const std::string& name, const JsonField& place)
    {
        return position(name, m_recording.parameters, m_parameters, place);
    }

    void add_metric(Recording::Row& row, const std::string& name, const Json& value, const JsonField& place)
    {
        if (const auto number = number_in(value); number && *number != k_failure_figure) {
            position(name, m_recording.metrics, m_metrics, place);
            row.metrics.emplace(name, *number);
        }
    }

    /// Without a status it was not run, as it breaks a constraint.
    void add_row(Recording::Row row, std::optional<Status> status, const JsonField& place)
    {
        if ((m_recording.rows.size() + 1) * (m_parameters.size() + m_metrics.size()) > support::k_max_cells) {
            place.refuse(support::too_many_cells_message());
        }
        if (status) {
            row.status = *status;
            m_recording.rows.push_back(std::move(row));
        } else {
            ++m_unrun;
        }
    }

    void finish() const
    {
        if (m_unrun > 0) {
            m_recording.facts.notes.push_back(fmt::format("Left out {} that the other tuner's constraints forbade.",
                                                          support::count_of(m_unrun, "configuration")));
        }
    }

private:
    using Positions = std::map<std::string, std::size_t>;

    static std::size_t position(const std::string& name, std::vector<std::string>& names, Positions& positions,
                                const JsonField& place)
    {
        const auto [found, is_new] = positions.try_emplace(name, names.size());
        if (is_new && names.size() == problems::k_max_options) {
            place.refuse(fmt::format("more than the limit of {} different names; check that it is the right file",
                                     problems::k_max_options));
        }
        if (is_new) {
            names.push_back(name);
        }
        return found->second;
    }

    Recording& m_recording;
    Positions m_parameters;
    Positions m_metrics;
    std::size_t m_unrun = 0;
};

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

void add_measurement(const JsonField& measurement, bool is_ok, Recording& recording, RecordingBuilder& builder,
                     Recording::Row& row)
{
    const std::string& name = measurement.at("name").text();
    const auto value = measurement.find("value");
    if (!value) {
        return;
    }
    if (is_ok && !number_in(value->json()) &&
        (name == "time" || std::count(recording.objectives.begin(), recording.objectives.end(), name) > 0)) {
        value->expected("a number in a result that is \"correct\", without quotes and with a decimal point");
    }
    builder.add_metric(row, name, value->json(), measurement);
    if (const std::string unit = problems::unit_symbol(measurement.text_or("unit", "")); !unit.empty() && is_ok) {
        if (const std::string& first = recording.facts.units.try_emplace(name, unit).first->second; first != unit) {
            measurement.refuse(fmt::format("{} is in {} here and in {} before; give all results one unit",
                                           support::in_quotes(name), support::in_quotes(unit),
                                           support::in_quotes(first)));
        }
    }
}

void add_t4_times(const JsonField& times, RecordingBuilder& builder, Recording::Row& row, bool needs_time)
{
    if (needs_time) {
        const std::vector<JsonField> runs = times.list_of("runtimes");
        double sum = 0;
        std::for_each(runs.begin(), runs.end(), [&](const JsonField& run) { sum += run.number(); });
        builder.add_metric(row, "time", runs.empty() ? Json() : Json(sum / static_cast<double>(runs.size())), times);
    }
    // The schema has one spelling, and the files in use have the other.
    for (const std::string_view key : {"compilation_time", "compilation"}) {
        if (const auto compilation = times.find(key)) {
            builder.add_metric(row, std::string(k_compile_time), compilation->json(), times);
        }
    }
}

void add_t4_entry(const JsonField& entry, Recording& recording, RecordingBuilder& builder)
{
    Recording::Row row{entry.json().origin().line};
    for (const JsonField& setting : entry.at("configuration").members()) {
        row.values.emplace_back(builder.parameter(setting.key(), setting), setting_from(setting));
    }
    if (recording.objectives.empty()) {
        for (const JsonField& name : entry.list_of("objectives")) {
            recording.objectives.push_back(name.text());
        }
    }
    const auto status = t4_status(entry);
    for (const JsonField& measurement : entry.list_of("measurements")) {
        add_measurement(measurement, status == Status::ok, recording, builder, row);
    }
    if (const auto times = entry.find("times")) {
        add_t4_times(*times, builder, row, status == Status::ok && row.metrics.empty());
    }
    builder.add_row(std::move(row), status, entry);
}

/// All but `timeunit` are lamarck's own.
void read_t4_metadata(const JsonField& metadata, Recording& recording)
{
    if (const std::string unit = problems::unit_symbol(metadata.text_or("timeunit", "")); !unit.empty()) {
        recording.facts.units.try_emplace("time", unit);
        recording.facts.units.try_emplace(std::string(k_compile_time), unit);
    }
    if (const auto own = metadata.find("lamarck")) {
        recording.name = own->text_or("problem", "");
        recording.family = own->text_or("family", "");
        recording.facts.device = own->text_or("platform", "");
        for (const JsonField& aspect : own->members_of("aspects")) {
            recording.aspects[aspect.key()] = aspect.text();
        }
        for (const JsonField& name : own->members_of("directions")) {
            recording.directions[name.key()] = static_cast<problems::Direction>(name.choice({"minimize", "maximize"}));
        }
        if (!own->boolean_or("timeunit_is_known", true)) {
            recording.facts.units.erase("time");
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

void add_cache_entry(const JsonField& entry, Recording& recording, RecordingBuilder& builder)
{
    static const std::set<std::string> k_overheads{"verification_time", "benchmark_time", "strategy_time",
                                                   "framework_time"};
    Recording::Row row{entry.json().origin().line};
    for (const JsonField& member : entry.members()) {
        if (member.json().find(recording.parameters.front()) != nullptr) {
            entry.refuse("this entry runs into the next; close its bracket, or remove its line");
        }
        if (recording.declared.contains(member.key())) {
            row.values.emplace_back(builder.parameter(member.key(), member), setting_from(member));
        } else if (!k_overheads.contains(member.key())) {
            builder.add_metric(row, member.key(), member.json(), member);
        }
    }
    if (row.values.size() < recording.parameters.size()) {
        entry.refuse("this entry lacks one of the \"tune_params_keys\"; complete it, or remove its line");
    }
    builder.add_row(std::move(row), cache_status(entry, recording.objectives.front()), entry);
}

void read_cache_head(const JsonField& head, Recording& recording, RecordingBuilder& builder)
{
    recording.name = recording.family = head.text_or("kernel_name", "");
    std::vector<std::string> extents;
    for (const JsonField& extent : head.list_of("problem_size")) {
        extents.push_back(problems::whole_if_possible(setting_from(extent)).str());
    }
    if (const std::string size = support::join(extents, "x"); !size.empty() && size != "callable") {
        recording.aspects["problem_size"] = size;
        recording.name += recording.name.empty() ? "" : "-" + size;
    }
    recording.objectives = {head.text_or("objective", "time")};
    recording.facts.device = head.text_or("device_name", "");
    recording.facts.units = {{"time", "ms"}, {std::string(k_compile_time), "ms"}};
    const auto lists = head.find("tune_params");
    for (const JsonField& key : head.at("tune_params_keys").items()) {
        builder.parameter(key.text(), key);
        std::vector<Value>& values = recording.declared[key.text()];
        for (const JsonField& value : lists&& values.empty() ? lists->list_of(key.text()) : std::vector<JsonField>()) {
            values.push_back(setting_from(value));
        }
    }
    if (recording.parameters.empty()) {
        head.at("tune_params_keys").expected("the names of the parameters");
    }
}

} // namespace

Recording read_t4(const support::JsonParts& parts, const std::string& source)
{
    Recording recording{{source, "t4"}};
    RecordingBuilder builder(recording);
    for (const support::JsonPiece& entry : parts.entries) {
        add_t4_entry(JsonField(entry.parse(source)), recording, builder);
    }
    if (const auto metadata = JsonField(parts.head).find("metadata")) {
        read_t4_metadata(*metadata, recording);
    }
    builder.finish();
    return recording;
}

Recording read_cache(const support::JsonParts& parts, const std::string& source)
{
    Recording recording{{source, "cache"}};
    RecordingBuilder builder(recording);
    if (!parts.entries.empty() || !parts.was_cut) {
        read_cache_head(JsonField(parts.head), recording, builder);
    }
    for (const support::JsonPiece& entry : parts.entries) {
        add_cache_entry(JsonField(entry.parse(source)), recording, builder);
    }
    if (find_name(recording.metrics, "time") &&
        std::count(recording.metrics.begin(), recording.metrics.end(), recording.objectives.front()) == 0) {
        JsonField(parts.head).at("objective").expected("a metric that the entries have");
    }
    // Otherwise one lost bracket would pass for the end of the file, and take all later entries with it.
    if (support::contains(parts.fragment.text, "},\n")) {
        throw support::InputError(
            fmt::format("{}:{}: this entry runs into the next; close its bracket, or remove its line", source,
                        parts.fragment.line));
    }
    if (parts.was_cut) {
        recording.facts.notes.push_back(
            parts.fragment.text.empty()
                ? "The cache is unfinished, as a running or killed search leaves it. All its entries were read."
                : fmt::format("The cache is cut off within the entry at line {}, which was left out.",
                              parts.fragment.line));
    }
    builder.finish();
    recording.facts.is_unstarted = recording.rows.empty();
    return recording;
}

} // namespace lamarck::results
