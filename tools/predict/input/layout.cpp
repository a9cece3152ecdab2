#include "tools/predict/input/layout.hpp"

#include "support/error.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

namespace lamarck::tools::predict {
namespace {

using Names = std::vector<std::string>;

const Names k_time_words{"time", "duration", "runtime", "walltime", "elapsed", "seconds"};
const Names k_power_words{"power", "watts", "watt"};
const Names k_platform_names{"platform", "platform_name", "device", "device_name",  "gpu",  "gpu_name", "machine",
                             "system",   "host",          "arch",   "architecture", "node", "cpu",      "processor"};
const Names k_repetition_names{"run", "rep", "repetition", "repeat", "sample", "trial"};

/// `key` without the words of `part`; nothing if it lacks them.
std::optional<std::string> without_words(const std::string& key, const std::string& part)
{
    const std::string padded = "_" + key + "_";
    const std::string rest = support::replace_all(padded, "_" + part + "_", "_");
    return rest == padded ? std::nullopt : std::optional(words_key(rest));
}

/// 0 if the name is one of `words` and 1 if it ends in one, with or without a unit. Otherwise nothing: `elapsed_cycles`
/// is no time, and `flops_per_watt` no power.
std::optional<int> rank_by_words(const std::string& name, const Names& words)
{
    Names parts =
        support::split_words(support::replace_all(words_key(support::replace_all(name, "/", " per ")), "_", " "));
    if (parts.size() > 1 && unit_in_name(parts.back()) && !support::is_among(parts.back(), words)) {
        // `time / s` names a unit too.
        parts.resize(parts.size() - (parts.size() > 2 && parts[parts.size() - 2] == "per" ? 2 : 1));
    }
    if (parts.empty() || !support::is_among(parts.back(), words) ||
        (parts.size() > 1 && parts[parts.size() - 2] == "per")) {
        return std::nullopt;
    }
    return parts.size() > 1 ? 1 : 0;
}

std::optional<std::size_t> find_by_words(const Names& names, const Names& words, const std::string& place,
                                         std::string_view role)
{
    std::map<int, std::vector<std::size_t>> by_rank;
    for (std::size_t position = 0; position < names.size(); ++position) {
        if (const std::optional<int> rank = rank_by_words(names[position], words)) {
            by_rank[*rank].push_back(position);
        }
    }
    if (by_rank.empty()) {
        return std::nullopt;
    }
    const std::vector<std::size_t>& best = by_rank.begin()->second;
    if (best.size() > 1) {
        throw support::InputError(fmt::format("{0}: both {1} and {2} could be the {3}; choose with --{3}-column", place,
                                              support::in_quotes(names[best[0]]), support::in_quotes(names[best[1]]),
                                              role));
    }
    return best.front();
}

/// The first of `names` that the sheet has, preferring columns of text.
std::optional<std::size_t> first_named(const Sheet& sheet, const Names& names)
{
    std::optional<std::size_t> numeric;
    for (const std::string& name : names) {
        const std::optional<std::size_t> column = sheet.find(name);
        if (column && !sheet.columns[*column].is_numeric) {
            return column;
        }
        numeric = numeric ? numeric : column;
    }
    return numeric;
}

std::optional<std::size_t> find_platform_column(const Sheet& sheet, std::size_t kernel, const InputHints& hints)
{
    if (!hints.given.platform.empty()) {
        return sheet.find(hints.given.platform);
    }
    const std::string source = hints.platforms.empty() ? "" : support::to_lower(hints.platforms.front());
    for (std::size_t column = 0; column < sheet.columns.size() && !source.empty(); ++column) {
        const auto names_source = [&](const support::CsvRow& row) {
            return support::to_lower(row.cells[column]) == source;
        };
        const Sheet::Column& about = sheet.columns[column];
        if (column != kernel && (!about.is_numeric || support::is_among(about.key, k_platform_names)) &&
            std::any_of(sheet.rows.begin(), sheet.rows.end(), names_source)) {
            return column;
        }
    }
    const auto saved = sheet.find(hints.saved.platform);
    const auto named = first_named(sheet, k_platform_names);
    return saved ? saved : named && !sheet.columns[*named].is_numeric ? named : std::nullopt;
}

/// True for a column such as `speedup`, which is computed from the time that is to be predicted.
bool compares_times(const std::string& key)
{
    const auto has = [&](const std::string& words) { return without_words(key, words).has_value(); };
    return key == "ratio" || has("speedup") || has("speed_up") || has("slowdown") || has("time_ratio");
}

/// True if no platform has a value twice.
bool numbers_the_rows(const Layout& layout, std::size_t column)
{
    std::set<std::pair<std::string_view, std::string_view>> seen;
    return std::all_of(layout.sheet.rows.begin(), layout.sheet.rows.end(), [&](const support::CsvRow& row) {
        return seen.emplace(layout.platform_of(row), row.cells[column]).second;
    });
}

Layout assign_roles(Sheet sheet, const InputHints& hints)
{
    const Columns& given = hints.given;
    const Columns& saved = hints.saved;
    Layout layout{std::move(sheet)};
    const Sheet& own = layout.sheet;
    const auto chosen = own.find(given.kernel) ? own.find(given.kernel) : own.find(saved.kernel);
    layout.kernel = chosen ? *chosen : first_named(own, kernel_column_names(hints)).value_or(0);
    layout.platform = find_platform_column(own, layout.kernel, hints);
    const std::optional<std::size_t> repetition = first_named(own, k_repetition_names);
    layout.repetition = repetition && !numbers_the_rows(layout, *repetition) ? repetition : std::nullopt;
    const auto is_ignored = [&](std::size_t column) { return is_named_in(given.ignored, own.columns[column].key); };
    Names numeric;
    Names all;
    for (std::size_t column = 0; column < own.columns.size(); ++column) {
        all.push_back(is_ignored(column) || own.columns[column].key.empty() ? "" : own.columns[column].name);
        numeric.push_back(own.columns[column].is_numeric ? all.back() : "");
    }
    const auto find_role = [&](std::string Columns::*role, const auto& infer) {
        // A column of text is the last resort, so that `1.5 ms` in its cells is refused and not overlooked.
        return !(given.*role).empty()  ? own.find(given.*role)
               : own.find(saved.*role) ? own.find(saved.*role)
                                       : infer(infer(numeric, own.table.source()) ? numeric : all, own.table.source());
    };
    layout.time = find_role(&Columns::time, find_time_name);
    layout.power = find_role(&Columns::power, find_power_name);
    for (std::size_t column = 0; column < own.columns.size(); ++column) {
        // A number that identifies the kernel or the platform is no counter.
        const Sheet::Column& about = own.columns[column];
        const bool is_label = about.key.empty() || about.key == "status" ||
                              support::is_among(about.key, k_platform_names) ||
                              (about.is_numeric && support::is_among(about.key, kernel_column_names(hints)));
        if (!is_label && !compares_times(about.key) && !is_ignored(column) && column != layout.kernel &&
            column != layout.platform && column != layout.time && column != layout.power && column != repetition) {
            layout.unassigned.push_back(column);
        }
    }
    return layout;
}

/// The sheet for one platform: its columns, without its name in theirs, and the columns of no platform. Nothing if it
/// has no column of its own.
std::optional<Sheet> columns_of_platform(const Sheet& sheet, const std::string& platform, const Names& platforms)
{
    Sheet part = sheet;
    for (Sheet::Column& column : part.columns) {
        // Of `gpu` and `gpu_2`, the longer name has the column `gpu_2_time`.
        std::string owner;
        for (const std::string& name : platforms) {
            owner = without_words(column.key, words_key(name)) && name.size() > owner.size() ? name : owner;
        }
        if (owner == platform) {
            const std::string rest = *without_words(column.key, words_key(owner));
            const bool is_bare = rest.empty() || (unit_in_name("_" + rest) && !support::contains(rest, "_"));
            column.name = column.key = words_key((!is_bare ? "" : rest.ends_with('w') ? "power_" : "time_") + rest);
            part.platform = platform;
        } else if (!owner.empty()) {
            column.key.clear();
            column.is_numeric = false;
        }
    }
    return part.platform.empty() ? std::nullopt : std::optional(std::move(part));
}

/// `fpga_time` or `FPGA (ms)`, but not `GB/s`.
bool could_be_time(const std::string& name)
{
    const std::string key = words_key(name);
    const bool is_rate = support::contains(name, "/") || without_words(key, "per");
    return rank_by_words(name, k_time_words) ||
           (!is_rate && support::contains(key, "_") && unit_in_name(key) && !key.ends_with('w'));
}

/// A layout for each platform of a table that has them side by side. Empty unless a platform's name is part of that of
/// a column of times or power: `cpu_migrations` beside `time` is just a counter.
std::vector<Layout> side_by_side(const Sheet& sheet, const InputHints& hints)
{
    const auto is_plain_time = [](const Sheet::Column& one) { return rank_by_words(one.name, k_time_words) == 0; };
    std::vector<Layout> layouts;
    std::size_t measured = 0;
    for (const std::string& platform : hints.platforms) {
        std::optional<Sheet> part = columns_of_platform(sheet, platform, hints.platforms);
        if (!part) {
            continue;
        }
        // A time that is not this platform's may be a third one's, which a new kernel has not got.
        InputHints own = hints;
        for (std::size_t column = 0; column < sheet.columns.size(); ++column) {
            if (const Sheet::Column& about = sheet.columns[column];
                about.key == part->columns[column].key && could_be_time(about.name)) {
                own.given.ignored.push_back(about.name);
            }
        }
        const Layout& layout = layouts.emplace_back(assign_roles(std::move(*part), own));
        const auto is_own = [&](std::optional<std::size_t> column) {
            return column && layout.sheet.columns[*column].key != sheet.columns[*column].key;
        };
        measured += !layout.platform && (is_own(layout.time) || is_own(layout.power)) ? 1 : 0;
    }
    // `cpu_time` beside `time` is a counter as well.
    const std::size_t needed = std::any_of(sheet.columns.begin(), sheet.columns.end(), is_plain_time) ? 2 : 1;
    return measured < needed ? std::vector<Layout>() : layouts;
}

} // namespace

std::optional<std::size_t> find_time_name(const Names& names, const std::string& place)
{
    return find_by_words(names, k_time_words, place, "time");
}

std::optional<std::size_t> find_power_name(const Names& names, const std::string& place)
{
    return find_by_words(names, k_power_words, place, "power");
}

std::optional<double> unit_in_name(std::string_view name)
{
    const auto unit = support::unit_ending(name);
    return unit ? std::optional(unit->factor) : std::nullopt;
}

std::vector<Layout> layouts_of(Sheet sheet, const InputHints& hints)
{
    const std::string stem = stem_of(sheet.table.source());
    std::vector<Layout> layouts;
    if (sheet.platform.empty() && !is_named_in(hints.platforms, stem) &&
        !find_platform_column(sheet, sheet.columns.size(), hints)) {
        layouts = side_by_side(sheet, hints);
    }
    if (layouts.empty()) {
        Layout& layout = layouts.emplace_back(assign_roles(std::move(sheet), hints));
        if (!layout.sheet.platform.empty()) {
            layout.platform.reset();
        } else if (!layout.platform && (layout.time || layout.power || is_named_in(hints.platforms, stem))) {
            layout.sheet.platform = stem;
        }
    }
    return layouts;
}

} // namespace lamarck::tools::predict
