#include "evaluator/outputs/reference.hpp"

#include "support/formats/json_field.hpp"
#include "support/text.hpp"

#include <bit>
#include <limits>

namespace lamarck::evaluator {
using support::Json;
using support::JsonField;
namespace {

// A line of JSON follows, and then the names and texts. Those need not be UTF-8, so the JSON has only their lengths.
constexpr std::string_view k_reference_heading = "lamarck output reference 1\n";

std::int64_t any_integer(const JsonField& field)
{
    return field.integer(std::numeric_limits<std::int64_t>::min(), std::numeric_limits<std::int64_t>::max());
}

} // namespace

std::string OutputReference::text() const
{
    std::string bytes;
    const auto put = [&](const std::string& piece) {
        bytes += piece;
        return Json(piece.size());
    };
    Json head = Json::object({{"baseline", put(baseline)}});
    Json::Array runs;
    for (const auto& [stage, run] : stages) {
        Json::Array sources;
        Json::Array given;
        const Json name = put(stage);
        for (const RunOutput::Source& source : run.sources) {
            sources.emplace_back(Json::Array{static_cast<int>(source.kind), put(source.file), put(source.text),
                                             source.is_binary, source.is_partial});
        }
        for (const auto& [option, value] : run.given) {
            given.emplace_back(Json::Array{put(option), put(value)});
        }
        runs.emplace_back(Json::Array{name, std::move(sources), std::move(given), run.seconds, run.cpu_seconds});
    }
    // Keys are written as texts, since a long log may have more of them than a JSON document may have values.
    std::string free;
    Json::Array bounded;
    for (const auto& [key, tolerance] : varying) {
        if (tolerance) {
            bounded.emplace_back(Json::Array{std::bit_cast<std::int64_t>(key), *tolerance});
        } else {
            free += std::to_string(key) + ' ';
        }
    }
    head.set("stages", std::move(runs));
    head.set("free", std::move(free));
    head.set("bounded", std::move(bounded));
    return std::string(k_reference_heading) + head.dump() + '\n' + bytes;
}

std::optional<OutputReference> OutputReference::from_text(std::string_view text)
{
    if (!text.starts_with(k_reference_heading)) {
        return std::nullopt;
    }
    text.remove_prefix(k_reference_heading.size());
    const std::size_t end = text.find('\n');
    const Json json = support::parse_json(text.substr(0, end), "the stored output");
    const JsonField head(json);
    text.remove_prefix(end + 1);
    const auto take = [&](const JsonField& length) {
        std::string piece(text.substr(0, length.integer(0, std::ssize(text))));
        text.remove_prefix(piece.size());
        return piece;
    };
    OutputReference reference{take(head.at("baseline"))};
    for (const JsonField& stage : head.at("stages").items()) {
        const std::vector<JsonField> parts = stage.items();
        RunOutput& run = reference.stages[take(parts.at(0))];
        for (const JsonField& source : parts.at(1).items()) {
            const std::vector<JsonField> items = source.items();
            run.sources.push_back({static_cast<RunOutput::Source::Kind>(items.at(0).integer(0, 2)), take(items.at(1)),
                                   take(items.at(2)), items.at(3).boolean(), items.at(4).boolean()});
        }
        for (const JsonField& given : parts.at(2).items()) {
            std::string& value = run.given[take(given.items().at(0))];
            value = take(given.items().at(1));
        }
        run.seconds = parts.at(3).number();
        run.cpu_seconds = parts.at(4).number();
    }
    for (const std::string& key : support::split_words(head.at("free").text())) {
        reference.varying[std::stoull(key)];
    }
    for (const JsonField& entry : head.at("bounded").items()) {
        reference.varying[std::bit_cast<std::uint64_t>(any_integer(entry.items().at(0)))] =
            entry.items().at(1).number();
    }
    return reference;
}

std::string name_of(const RunOutput::Source& source)
{
    using enum RunOutput::Source::Kind;
    return source.kind == out   ? "the standard output"
           : source.kind == err ? "the error stream"
                                : support::printable(source.file);
}

} // namespace lamarck::evaluator
