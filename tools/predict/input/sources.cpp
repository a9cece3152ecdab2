#include "tools/predict/input/sources.hpp"

#include "results/storage/signature.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/input/byte_stream.hpp"
#include "support/text.hpp"
#include "tools/predict/input/nsight.hpp"
#include "tools/predict/input/nvprof.hpp"
#include "tools/predict/input/perf_stat.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::tools::predict {
namespace fs = std::filesystem;
namespace {

constexpr std::uint64_t k_most_measurement_bytes = 64U << 20U;

std::string name_of_folder(const fs::path& folder)
{
    return (fs::absolute(folder.empty() ? "." : folder) / "").lexically_normal().parent_path().filename().string();
}

std::vector<Source> files_of(const Source& source)
{
    if (std::error_code ignored; !fs::is_directory(source.path, ignored)) {
        return {source};
    }
    std::vector<Source> files;
    for (const fs::path& file : support::glob(support::glob_escape((source.path / "").string()) + "*")) {
        if (fs::is_regular_file(file)) {
            files.push_back({file, source.platform});
        }
    }
    if (files.empty()) {
        throw support::InputError(source.path.string() + ": this folder holds no files; name a folder that holds "
                                                         "the measurements of one platform");
    }
    std::sort(files.begin(), files.end(), [](const Source& a, const Source& b) { return a.path < b.path; });
    return files;
}

/// `stencil.large.txt` is the kernel `stencil`, unless the file holds several commands.
Case case_of_command(const std::string& stem, const std::string& command)
{
    std::vector<std::string> words = support::split_words(command);
    if (words.empty()) {
        const std::size_t dot = std::min(stem.find('.', 1), stem.size());
        return {stem.substr(0, dot), stem.substr(std::min(dot + 1, stem.size()))};
    }
    return {fs::path(words.front()).filename().string(), support::join({words.begin() + 1, words.end()}, " ")};
}

/// The files of one folder and format are reported together.
void add_profile(const Source& source, const std::string& format, std::vector<std::pair<Case, Run>>&& runs,
                 const Columns& given, LoadedSources& loaded)
{
    if (runs.empty()) {
        throw support::InputError(
            fmt::format("{}: found no measurements. Give the output of perf stat, ncu --csv or nvprof, a "
                        "database, or a table with a column of kernels (see --kernel-column)",
                        source.path.string()));
    }
    const std::string platform = source.platform.empty() ? name_of_folder(source.path.parent_path()) : source.platform;
    if (loaded.files.empty() || loaded.files.back().platform != platform || loaded.files.back().format != format) {
        loaded.files.push_back({source.path.string(), format, 0, platform});
    } else {
        loaded.files.back().source = (source.path.parent_path() / "*").string();
    }
    FileSummary& file_summary = loaded.files.back();
    std::vector<std::string>& ignored = file_summary.columns.ignored;
    for (auto& [which, run] : runs) {
        for (const std::string& name : given.ignored) {
            const auto is_it = [&](const auto& counter) { return words_key(counter.first) == words_key(name); };
            if (std::erase_if(run.counters, is_it) > 0 && !is_named_in(ignored, name)) {
                ignored.push_back(name);
            }
        }
        loaded.measurements.add(platform, which, run);
        file_summary.counters = std::max(file_summary.counters, run.counters.size());
        ++file_summary.rows;
    }
}

void add_perf_stat(const Source& source, std::string_view text, const Columns& given, LoadedSources& loaded)
{
    const std::vector<PerfRun> found = read_perf_stat(text, source.path.string());
    std::set<std::string> commands;
    for (const PerfRun& one : found) {
        commands.insert(one.command);
    }
    commands.erase("");
    std::vector<std::pair<Case, Run>> runs;
    runs.reserve(found.size());
    for (const PerfRun& one : found) {
        runs.emplace_back(case_of_command(stem_of(source.path), commands.size() > 1 ? one.command : ""), one.run);
    }
    add_profile(source, "perf stat", std::move(runs), given, loaded);
}

void add_gpu_profile(const Source& source, std::string_view text, const Columns& given, LoadedSources& loaded)
{
    std::vector<std::pair<Case, Run>> runs;
    const bool is_nsight = looks_like_nsight(text);
    for (const auto& [kernel, run] : (is_nsight ? read_nsight : read_nvprof)(text, source.path.string())) {
        // A file that is named for its kernel pairs with perf's output of the same name.
        const Case named = case_of_command(stem_of(source.path), "");
        runs.emplace_back(named.kernel == kernel ? named : Case{kernel, stem_of(source.path)}, run);
    }
    add_profile(source, is_nsight ? "ncu" : "nvprof", std::move(runs), given, loaded);
}

/// Refuses options that nothing which was read has a use for.
void require_used(const Columns& given, const LoadedSources& loaded)
{
    const auto has = [&](std::string_view format) {
        return std::any_of(loaded.files.begin(), loaded.files.end(),
                           [&](const auto& one) { return one.format == format; });
    };
    if (!has("table") && (given.keys || !given.platform.empty())) {
        throw support::InputError(
            "--key-column and --platform-column are for tables, and none was given; leave them out");
    }
    if (!has("table") && !has("database") && !(given.kernel + given.time + given.power).empty()) {
        throw support::InputError("--kernel-column, --time-column and --power-column are for tables and databases, and "
                                  "none was given; leave them out");
    }
    for (const std::string& name : given.ignored) {
        const auto ignores_it = [&](const FileSummary& one) { return is_named_in(one.columns.ignored, name); };
        if (std::none_of(loaded.files.begin(), loaded.files.end(), ignores_it)) {
            throw support::InputError(fmt::format("--ignore-column: there is no counter {}; {}",
                                                  support::in_quotes(name),
                                                  support::suggest(name, loaded.measurements.counters())));
        }
    }
}

} // namespace

LoadedSources read_sources(const std::vector<Source>& sources, const InputHints& hints)
{
    LoadedSources loaded;
    std::vector<Sheet> sheets;
    std::vector<Source> databases;
    for (const Source& named : sources) {
        for (const Source& source : files_of(named)) {
            if (results::is_database(source.path)) {
                databases.push_back(source);
                continue;
            }
            const auto [text, was_cut] = support::read_unpacked(source.path, k_most_measurement_bytes);
            if (was_cut) {
                throw support::InputError(source.path.string() + ": its compressed data end early; copy it again");
            }
            if (looks_like_nsight(text) || looks_like_nvprof(text)) {
                add_gpu_profile(source, text, hints.given, loaded);
            } else if (auto sheet =
                           looks_like_perf_stat(text) ? std::nullopt : read_sheet(text, source.path.string(), hints)) {
                sheet->platform = source.platform;
                sheets.push_back(std::move(*sheet));
            } else {
                add_perf_stat(source, text, hints.given, loaded);
            }
        }
    }
    add_sheets(std::move(sheets), hints, loaded);
    add_databases(databases, hints, loaded);
    require_used(hints.given, loaded);
    return loaded;
}

} // namespace lamarck::tools::predict
