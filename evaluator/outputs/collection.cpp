#include "evaluator/outputs/collection.hpp"

#include "evaluator/metrics/metrics.hpp"
#include "evaluator/metrics/regex_scan.hpp"
#include "evaluator/outputs/fields.hpp"
#include "evaluator/process/capture.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <fstream>

#include <fmt/core.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
using problems::OutputRule;
namespace {

using Source = RunOutput::Source;

constexpr std::uint64_t k_largest_named_text = 64U << 20U;
constexpr std::uint64_t k_most_bytes_of_files = 8U << 20U; ///< Beyond that, files are compared by their digests.
constexpr std::size_t k_most_files = 1000;
constexpr std::ptrdiff_t k_lines_at_each_end = 1000;

std::string without_parts(std::string_view text, const std::vector<std::string_view>& parts)
{
    std::string rest;
    std::size_t position = 0;
    for (const std::string_view gone : parts) {
        if (const std::size_t start = gone.data() - text.data(); !gone.empty() && start >= position) {
            rest += text.substr(position, start - position);
            // Line feeds stay, so that line numbers do.
            rest += k_left_out + std::string(std::count(gone.begin(), gone.end(), '\n'), '\n');
            position = start + gone.size();
        }
    }
    return rest.append(text.substr(position));
}

std::string comparable_text(const OutputRule& rule, const problems::Stage& stage, std::string text,
                            const fs::path& file)
{
    // All metrics are found first, since the regex of one may spell out the value of another.
    std::vector<std::string_view> values;
    for (const problems::MetricSource& metric : stage.metrics) {
        const auto* regex = std::get_if<problems::MetricSource::Regex>(&metric.from);
        if (regex != nullptr && fs::path(regex->file).lexically_normal() == file) {
            for (const std::string_view group : regex->pattern.find_all(text)) {
                values.push_back(whole_quantity(group, text));
            }
        }
    }
    std::sort(values.begin(), values.end(), [](auto a, auto b) { return a.data() < b.data(); });
    text = without_parts(text, values);
    for (const support::Pattern& pattern : rule.ignored) {
        std::vector<std::string_view> ignored;
        for (const support::Pattern::Match& match : pattern.matches(text)) {
            ignored.push_back(match.whole);
        }
        text = without_parts(text, ignored);
    }
    return text;
}

/// Where a stream is cut depends on the widths of its timings. A number of lines does not.
std::string both_ends(std::string_view text)
{
    const std::vector<std::string_view> lines = support::split_lines(text);
    const auto gap =
        std::find_if(lines.begin(), lines.end(), [](auto line) { return Capture::is_cut(std::string(line) + '\n'); });
    std::vector<std::string> ends(lines.begin(), lines.begin() + std::min(gap - lines.begin(), k_lines_at_each_end));
    ends.insert(ends.end(), lines.end() - std::clamp<std::ptrdiff_t>(lines.end() - gap - 1, 0, k_lines_at_each_end),
                lines.end());
    return support::join(ends, "\n");
}

Source stream_source(const OutputRule& rule, const problems::Stage& stage, Source::Kind kind, const std::string& bytes)
{
    const bool is_cut = Capture::is_cut(bytes);
    if (is_cut && rule.is_exact) {
        throw support::Failure(
            fmt::format("it is longer than the stage's output_limit of {}; raise that, or send it to "
                        "a file",
                        support::format_bytes(stage.limits.output)));
    }
    if (bytes.find('\0') != std::string::npos) {
        return {kind, "", support::digest_of(bytes).hex(), true, is_cut};
    }
    return {kind, "", comparable_text(rule, stage, is_cut ? both_ends(bytes) : bytes, {}), false, is_cut};
}

Source file_source(const OutputRule& rule, const problems::Stage& stage, const fs::path& folder, const fs::path& name,
                   std::uint64_t largest_text)
{
    if (auto rest = rule.file.empty() ? rest_of_metric_file(stage.metrics, folder, name) : std::nullopt) {
        return {Source::Kind::file, name, comparable_text(rule, stage, std::move(*rest), name)};
    }
    if (support::stamp_of(folder / name).size <= static_cast<std::int64_t>(largest_text)) {
        std::string bytes = support::read_file(folder / name, largest_text);
        if (bytes.find('\0') == std::string::npos) {
            return {Source::Kind::file, name, comparable_text(rule, stage, std::move(bytes), name)};
        }
    }
    return {Source::Kind::file, name, support::digest_of_file(folder / name).value_or(support::Digest()).hex(), true};
}

bool is_result_file(const OutputRule& rule, const problems::Stage& stage, const fs::path& folder, const fs::path& name)
{
    const auto is_trace = [&](const problems::MetricSource& metric) {
        return std::holds_alternative<problems::MetricSource::Anomalies>(metric.from) &&
               fs::path(metric_file(metric)).lexically_normal() == name;
    };
    std::error_code ignored;
    return name != stage.name + ".stdout" && name != stage.name + ".stderr" &&
           fs::is_regular_file(fs::symlink_status(folder / name, ignored)) &&
           std::none_of(stage.metrics.begin(), stage.metrics.end(), is_trace) &&
           !matches_pattern(name, rule.ignored_files) && !support::contains(name.native(), "__pycache__") &&
           !is_compiled_file(folder / name);
}

} // namespace

std::vector<Source> collect_output(const OutputRule& rule, const problems::Stage& stage, const ProcessResult& result,
                                   const fs::path& folder, const std::vector<fs::path>& written)
{
    const fs::path place = folder / stage.folder;
    if (!rule.file.empty()) {
        return {file_source(rule, stage, place, fs::path(rule.file).lexically_normal(), k_largest_named_text)};
    }
    std::vector<Source> sources{stream_source(rule, stage, Source::Kind::out, result.out)};
    if (rule.is_exact) {
        return sources;
    }
    sources.push_back(stream_source(rule, stage, Source::Kind::err, result.err));
    std::vector<std::pair<std::int64_t, fs::path>> files;
    for (const fs::path& path : written) {
        fs::path name = path.lexically_relative(stage.folder.empty() ? "." : stage.folder);
        if (!name.native().starts_with("..") && is_result_file(rule, stage, place, name)) {
            files.emplace_back(support::stamp_of(place / name).size, std::move(name));
        }
    }
    // The smallest first, so that a large dump does not take the room of a summary.
    std::sort(files.begin(), files.end());
    files.resize(std::min(files.size(), k_most_files));
    std::uint64_t bytes_left = k_most_bytes_of_files;
    for (const auto& [size, name] : files) {
        const Source& source = sources.emplace_back(file_source(rule, stage, place, name, bytes_left));
        bytes_left -= source.is_binary ? 0 : std::min<std::uint64_t>(size, bytes_left);
    }
    return sources;
}

bool is_compiled_file(const fs::path& file)
{
    if (std::error_code ignored; !fs::is_regular_file(file, ignored)) {
        return false;
    }
    std::string start(8, '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
    return start.starts_with("\177ELF") || start.starts_with("!<arch>") || start.starts_with("BC\xC0\xDE");
}

} // namespace lamarck::evaluator
