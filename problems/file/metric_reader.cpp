#include "problems/file/metric_reader.hpp"

#include "problems/anomaly_rule.hpp"
#include "support/error.hpp"
#include "support/formats/csv.hpp"
#include "support/numbers.hpp"

namespace lamarck::problems {
using support::JsonField;
namespace {

/// In the order of MetricSource::Usage.
const std::vector<std::string> k_usages{"cpu_time", "user_time", "system_time", "peak_memory"};

constexpr double k_default_meter_interval = 0.1;

double read_scale(const JsonField& field)
{
    const auto scale = field.find("scale");
    if (scale && scale->number() == 0) {
        scale->expected("a factor other than zero, like 0.001 for milliseconds");
    }
    return scale ? scale->number() : 1;
}

support::Pattern read_pattern(const JsonField& regex)
{
    const std::string& expression = regex.text();
    if (expression.find('\b') != std::string::npos) {
        regex.expected(R"(\\b for a word's edge, since JSON reads \b as a backspace)");
    }
    try {
        return support::Pattern(expression);
    } catch (const support::InputError& error) {
        regex.refuse(std::string(error.what()) + " Correct it; in JSON each backslash is written twice");
    }
}

MetricSource::Regex read_regex(const JsonField& field)
{
    field.allow_only({"regex", "file", "pick", "scale"});
    return {read_pattern(field.at("regex")), field.text_or("file", "")};
}

MetricSource::JsonFile read_json_file(const JsonField& field)
{
    field.allow_only({"json", "key", "pick", "scale"});
    return {field.at("json").text(), field.text_or("key", field.key())};
}

MetricSource::CsvFile read_csv_file(const JsonField& field)
{
    field.allow_only({"csv", "column", "row", "pick", "scale"});
    MetricSource::CsvFile source{field.at("csv").text(), field.key(), field.text_or("row", "")};
    if (const auto column = field.find("column"); column && column->json().as<std::string>() != nullptr) {
        source.column = column->text();
    } else if (column) {
        source.column = static_cast<std::size_t>(column->integer(1, support::k_max_csv_columns));
    }
    return source;
}

MetricSource::Anomalies read_anomalies(const JsonField& field)
{
    field.allow_only({"anomalies", "rule", "work", "scale"});
    const auto rule = field.find("rule");
    return {field.at("anomalies").text(), (rule ? AnomalyRule(rule->text(), rule->place()) : AnomalyRule()).text(),
            field.text_or("work", "")};
}

MetricSource::Usage read_usage(const JsonField& field)
{
    field.allow_only({"usage", "scale"});
    return static_cast<MetricSource::Usage>(field.at("usage").choice(k_usages));
}

MetricSource::Counter read_counter(const JsonField& field)
{
    field.allow_only({"perf", "events_per_run", "scale"});
    MetricSource::Counter source{field.at("perf").text()};
    if (const auto most = field.find("events_per_run")) {
        source.events_per_run = static_cast<std::size_t>(most->integer(1, 1000));
    }
    return source;
}

std::vector<Template> read_meter_arguments(const JsonField& list)
{
    if (const auto* items = list.json().as<support::Json::Array>(); items == nullptr || items->empty()) {
        list.expected(R"(a list like ["{problem_dir}/read-meter", "--watts"])");
    }
    std::vector<Template> arguments;
    for (const JsonField& item : list.items()) {
        const std::string text = Value::from_json(item).str();
        try {
            arguments.push_back(Template::strict(text, {std::string(k_problem_dir)}));
        } catch (const support::InputError& error) {
            item.refuse(error.what());
        }
    }
    return arguments;
}

double read_interval(const JsonField& field, const MetricSource::Meter& meter)
{
    if (meter.mode != MetricSource::Meter::Mode::call || meter.unit != MetricSource::Meter::Unit::watts) {
        field.refuse("only a meter that is called for watts is called at intervals; remove the key");
    }
    const auto* text = field.json().as<std::string>();
    const auto seconds = text != nullptr ? support::parse_duration(*text) : field.number();
    if (!seconds || !(*seconds > 0)) {
        field.expected(R"(a positive number of seconds, or a duration like "250ms")");
    }
    return *seconds;
}

MetricSource::Meter read_meter(const JsonField& field)
{
    using Meter = MetricSource::Meter;
    field.allow_only({"call", "stream", "prints", "regex", "scale", "interval"});
    const bool is_called = field.find("call").has_value();
    if (is_called == field.find("stream").has_value()) {
        field.expected(R"(a command under either "call" or "stream")");
    }
    const auto regex = field.find("regex");
    Meter meter{read_meter_arguments(field.at(is_called ? "call" : "stream")),
                is_called ? Meter::Mode::call : Meter::Mode::stream,
                static_cast<Meter::Unit>(field.at("prints").choice({"joules", "watts"})),
                regex ? read_pattern(*regex) : support::Pattern(R"(^\s*(\S+)\s*$)"),
                read_scale(field),
                k_default_meter_interval};
    if (const auto interval = field.find("interval")) {
        meter.interval = read_interval(*interval, meter);
    }
    for (const char* key : {"call", "stream", "prints", "regex", "scale", "interval"}) {
        meter.identity += (field.find(key) ? field.at(key).json().dump() : "") + "\n";
    }
    return meter;
}

MetricSource::Energy read_energy(const JsonField& field, const std::string& key)
{
    const JsonField meter = field.at(key);
    if (meter.json().as<support::Json::Object>() != nullptr) {
        field.allow_only({key, "scale"});
        return {read_meter(meter), key == "power"};
    }
    if (const auto* text = meter.json().as<std::string>(); text == nullptr || *text != "rapl") {
        meter.expected(R"("rapl", or a meter like {"call": ["read-meter"], "prints": "watts"})");
    }
    field.allow_only({key, "domain", "scale"});
    return {MetricSource::Rapl{field.text_or("domain", "package")}, key == "power"};
}

} // namespace

MetricSource read_metric(const JsonField& field)
{
    MetricSource source{field.key(), MetricSource::WallTime{}};
    source.place = field.place();
    if (field.json().as<std::string>() != nullptr) {
        std::vector<std::string> words = k_usages;
        words.emplace_back("wall");
        if (const std::size_t chosen = field.choice(words); chosen < k_usages.size()) {
            source.from = static_cast<MetricSource::Usage>(chosen);
        }
        return source;
    }
    if (field.find("regex")) {
        source.from = read_regex(field);
    } else if (field.find("json")) {
        source.from = read_json_file(field);
    } else if (field.find("csv")) {
        source.from = read_csv_file(field);
    } else if (field.find("anomalies")) {
        source.from = read_anomalies(field);
    } else if (field.find("usage")) {
        source.from = read_usage(field);
    } else if (field.find("perf")) {
        source.from = read_counter(field);
    } else if (field.find("energy") || field.find("power")) {
        source.from = read_energy(field, field.find("energy") ? "energy" : "power");
    } else {
        field.allow_only({"regex", "json", "csv", "anomalies", "usage", "perf", "energy", "power", "rule", "work",
                          "file", "key", "column", "row", "events_per_run", "domain", "pick", "scale"});
        field.expected(R"("wall", or an object with one of "regex", "json", "csv", "anomalies", "usage", "perf", )"
                       R"("energy" and "power")");
    }
    if (const auto pick = field.find("pick")) {
        source.pick = static_cast<MetricSource::Pick>(pick->choice({"last", "first", "min", "max", "sum", "mean"}));
    }
    source.scale = read_scale(field);
    return source;
}

} // namespace lamarck::problems
