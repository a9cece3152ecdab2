#include "evaluator/outputs/comparison.hpp"

#include "evaluator/outputs/lines.hpp"
#include "evaluator/outputs/source_comparison.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

namespace lamarck::evaluator {
using problems::OutputDifference;
using problems::OutputRule;
namespace {

using Source = RunOutput::Source;

/// A few runs show less of the rounding errors than many will.
constexpr double k_rounding_margin = 100;

/// The default absolute tolerance treats any two numbers this small as equal, so they do not count as results.
constexpr double k_lost_in_tolerance = 1e-12;

const Source* counterpart(const Source& source, const RunOutput& run, const Echoes& echoes)
{
    std::vector<std::string> names = echoes.other_names(source.file);
    names.insert(names.begin(), source.file);
    for (const std::string& name : names) {
        for (const Source& other : run.sources) {
            if (other.kind == source.kind && other.file == name) {
                return &other;
            }
        }
    }
    return nullptr;
}

std::string place_of(const OutputReference& reference, const std::string& stage, const Source& source)
{
    return name_of(source) + (reference.stages.size() > 1 ? " of stage " + support::in_quotes(stage) : "");
}

Mismatches compare_run(const OutputRule& rule, const OutputReference& reference, const std::string& stage,
                       const RunOutput& run, bool is_learning)
{
    const RunOutput& baseline = reference.stages.at(stage);
    const Echoes echoes = rule.is_exact ? Echoes() : Echoes(baseline, run);
    const ComparisonContext context{rule, reference, baseline, run, echoes, is_learning};
    Mismatches all;
    for (const Source& source : baseline.sources) {
        const std::uint64_t key = source_key(stage, name_of(source));
        const Source* actual = counterpart(source, run, echoes);
        if (reference.varying.contains(key) || (actual != nullptr && actual->text == source.text)) {
            continue;
        }
        Mismatches found = actual == nullptr
                               ? Mismatches{{key, {place_prefix(source) + "is not written", "", source.file}}}
                               : compare_source(context, source, key, *actual);
        std::move(found.begin(), found.end(), std::back_inserter(all));
    }
    return all;
}

/// How many numbers of a text are results, and how many other lines. It stops at the line that makes it `enough`.
std::pair<std::size_t, std::size_t> count_results(const OutputReference& reference, const RunOutput& run,
                                                  const Source& source, std::uint64_t key, std::size_t enough)
{
    const auto is_free = [&](std::uint64_t one) {
        const auto known = reference.varying.find(one);
        return known != reference.varying.end() && !known->second;
    };
    std::set<std::string, std::less<>> given;
    for (const auto& [name, value] : run.given) {
        const std::vector<std::string> words = support::split_words(value);
        given.insert(words.begin(), words.end());
    }
    std::pair<std::size_t, std::size_t> counts;
    for (const OutputLine& line : lines_of_output(source.text)) {
        const std::vector<std::string_view> timestamps = timestamps_in(line.text);
        bool is_label = !timestamps.empty() || is_free(count_key(key, line));
        std::size_t numbers = 0;
        for (const auto& [field, position] : fields_outside(line.text, timestamps, true)) {
            const bool is_left_out =
                field.text.front() == k_left_out || given.contains(field.text) ||
                !variation_of(reference, key, line, position) ||
                (field.value && *field.value != 0 && std::abs(*field.value) <= k_lost_in_tolerance);
            is_label = is_label || is_left_out;
            numbers += field.value && !is_left_out ? 1 : 0;
        }
        counts.first += numbers;
        counts.second += numbers == 0 && !is_label ? 1 : 0;
        if (counts.first + counts.second >= enough) {
            break;
        }
    }
    return counts;
}

} // namespace

std::vector<OutputDifference> find_differences(const OutputRule& rule, const OutputReference& reference,
                                               const std::string& stage, const RunOutput& run)
{
    std::vector<OutputDifference> differences;
    std::set<std::uint64_t> keys;
    for (Mismatch& mismatch : compare_run(rule, reference, stage, run, false)) {
        if (differences.size() < k_most_differences && keys.insert(mismatch.key).second) {
            differences.push_back(std::move(mismatch.difference));
        }
    }
    return differences;
}

bool learn_variation(const OutputRule& rule, OutputReference& reference, const std::string& stage, const RunOutput& run)
{
    bool has_learnt = false;
    // Lines that are out of order show only where all else agrees.
    for (int pass = 0; pass < 2; ++pass) {
        for (const Mismatch& mismatch : compare_run(rule, reference, stage, run, true)) {
            std::optional<double>& tolerance = reference.varying.try_emplace(mismatch.key, 0.0).first->second;
            tolerance = tolerance && mismatch.is_rounding
                            ? std::optional(std::max(*tolerance, k_rounding_margin * *mismatch.difference.relative))
                            : std::nullopt;
            has_learnt = true;
        }
    }
    return has_learnt;
}

bool compares_anything(const OutputReference& reference)
{
    for (const auto& [stage, run] : reference.stages) {
        for (const Source& source : run.sources) {
            const std::uint64_t key = source_key(stage, name_of(source));
            if (!reference.varying.contains(key) &&
                (source.is_binary ||
                 count_results(reference, run, source, key, 1) != std::pair<std::size_t, std::size_t>())) {
                return true;
            }
        }
    }
    return false;
}

std::vector<std::string> describe_compared(const OutputReference& reference)
{
    std::vector<std::string> phrases;
    for (const auto& [stage, run] : reference.stages) {
        for (const Source& source : run.sources) {
            const std::uint64_t key = source_key(stage, name_of(source));
            if (reference.varying.contains(key)) {
                continue;
            }
            const auto [numbers, lines] = count_results(reference, run, source, key, SIZE_MAX);
            std::vector<std::string> parts;
            if (source.is_binary) {
                parts.emplace_back("all bytes");
            } else if (numbers + lines > 0) {
                parts = {support::count_of(numbers, "number"), support::count_of(lines, "line") + " of text"};
            }
            if (!parts.empty()) {
                phrases.push_back(fmt::format("{} ({}{})", place_of(reference, stage, source),
                                              support::join(parts, ", "),
                                              source.is_partial ? ", without its middle" : ""));
            }
        }
    }
    return phrases;
}

} // namespace lamarck::evaluator
