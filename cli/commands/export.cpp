#include "results/exchange/export.hpp"
#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/best_result.hpp"
#include "cli/printing/output.hpp"
#include "knowledge/aspects/fixed_output.hpp"
#include "problems/units.hpp"
#include "results/edited_problem.hpp"
#include "results/tables/outline.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/formats/gzip.hpp"
#include "support/formats/json_field.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::cli {
namespace {

using problems::FixedFormat;

/// The first three hold every trial, and the others are in the order of FixedFormat.
enum class Format { csv, json, t4, config, knowledge, shell, cmake, header };
const std::vector<std::string> k_formats{"csv", "json", "t4", "config", "knowledge", "shell", "cmake", "header"};

struct ExportOptions {
    std::filesystem::path database;
    results::Selector selector;
    std::optional<Format> format;
    knowledge::ValueTarget output;
    std::optional<std::int64_t> trial;
    std::string time_unit;
    bool as_json = false;
};

Format parse_format(const std::string& text)
{
    const std::string name = support::to_lower(text);
    return name == "sh"                 ? Format::shell
           : name == "c" || name == "h" ? Format::header
                                        : static_cast<Format>(parse_choice(text, k_formats));
}

bool is_gzipped(const std::filesystem::path& file)
{
    return support::to_lower(file.extension().native()) == ".gz";
}

Format format_of(const ExportOptions& options)
{
    const std::filesystem::path& file = options.output.file;
    const std::filesystem::path name = is_gzipped(file) ? file.stem() : file;
    const std::string stem = support::to_lower(name.stem().native());
    const auto by_extension = options.as_json ? FixedFormat::json : problems::fixed_format_of(name);
    if (options.format || !by_extension) {
        return options.format.value_or(options.output.base.empty() ? Format::csv : Format::knowledge);
    }
    if (by_extension == FixedFormat::json && !options.trial) {
        return stem.ends_with(".t4") || stem.ends_with("_t4") ? Format::t4 : Format::json;
    }
    return static_cast<Format>(static_cast<int>(Format::config) + static_cast<int>(*by_extension));
}

/// Sets the output's format. Formats that hold every trial get the same output checks as JSON.
Format resolve_format(ExportOptions& options)
{
    const Format format = format_of(options);
    if (options.trial && format < Format::config) {
        throw support::InputError("--trial chooses a configuration for --format knowledge, config, shell, cmake or "
                                  "header; the others hold every trial");
    }
    options.output.format =
        static_cast<FixedFormat>(std::max(0, static_cast<int>(format) - static_cast<int>(Format::config)));
    return format;
}

results::Trial chosen_trial(const results::Reader& reader, const results::Selection& selection,
                            const ExportOptions& options)
{
    auto trial =
        options.trial ? reader.trial(results::TrialKey{*options.trial}) : results::best_trial(reader, selection);
    if (!trial) {
        throw support::Failure(fmt::format("{}: no configuration of {} has worked, so there is none to export",
                                           options.database.string(), selection.revision.name));
    }
    return std::move(*trial);
}

/// An inferred problem has no file, so its units and objective would be lost when the CSV is imported again.
void remark_on_lost_labels(const problems::Problem& problem)
{
    const problems::Units units = problems::declared_units(support::JsonField(problem.definition.document));
    const bool has_unit = std::any_of(units.begin(), units.end(), [](const auto& one) { return !one.second.empty(); });
    if (results::is_inferred(problem.definition) &&
        (has_unit || problem.goal.objective.direction == problems::Direction::maximize)) {
        remark("Note: a CSV names neither units nor the objective. Import it with a --problem, or use --format t4.");
    }
}

/// To the standard output, the patch goes as a remark.
void export_knowledge(std::string text, const results::Selection& selection, const results::Trial& trial,
                      const std::filesystem::path& file)
{
    const problems::Problem& problem = selection.problem;
    const problems::Assignment options = problem.space.options(problem.space.match(trial.asked).configuration.value());
    knowledge::PatchedKnowledge patched =
        knowledge::with_patch(std::move(text), problem, options, file.empty() ? "tuned.knowledge" : file);
    if (file.empty()) {
        print_raw(patched.text);
    } else {
        patched.text = is_gzipped(file) ? support::gzip(patched.text) : patched.text;
        knowledge::write_with_patch(patched, file);
    }
    if (!patched.remark.empty()) {
        remark(patched.remark +
               (file.empty() && !patched.diff.empty() ? "\nSave this as that file:\n" + patched.diff : ""));
    }
}

int run_export(ExportOptions options)
{
    const Format format = resolve_format(options);
    knowledge::require_fixed_output(options.output, {.databases = {options.database}});
    const results::Snapshot snapshot(options.database);
    const results::Reader& reader = snapshot.reader();
    if (options.trial) {
        options.selector.revision = number_of(reader.revision_of(results::TrialKey{*options.trial}));
    }
    const results::Selection selection = results::select(reader, options.selector);
    const auto changes = search::find_changes(selection);
    const std::filesystem::path& file = options.output.file;
    std::string text;
    const auto sink = file.empty() ? results::Sink(print_raw) : [&](std::string_view part) { text += part; };
    if (format == Format::csv) {
        results::export_csv(reader, selection, sink);
        remark_on_lost_labels(selection.problem);
    } else if (format == Format::json) {
        results::export_json(reader, selection, changes, sink);
    } else if (format != Format::t4) {
        // A trial named by --trial is exported even if the problem file now forbids it.
        const results::Selection allowed = options.trial ? selection : results::within_problem_file(selection);
        const results::Trial trial = chosen_trial(reader, allowed, options);
        std::string values = results::export_trial(allowed, trial, options.output.spelling());
        if (format == Format::knowledge) {
            export_knowledge(std::move(values), allowed, trial, file);
            remark_on_selection(selection, changes);
            return 0;
        }
        sink(values);
    } else if (!results::export_t4(reader, selection, options.time_unit, sink)) {
        remark(
            "Note: the unit of time is not known, so the file names none. Give it with --time-unit s, ms, us or ns.");
    }
    if (!file.empty()) {
        if (is_gzipped(file)) {
            text = support::gzip(text);
        }
        support::write_atomically(file, text);
    }
    remark_on_selection(selection, changes);
    return 0;
}

} // namespace

void add_export(const Command& root)
{
    const Command command =
        root.subcommand("export", "Export all trials, or the best configuration for a generator, script or build",
                        "lamarck export --db results.db --format knowledge --output tuned.knowledge\n"
                        "  lamarck export --db results.db --format header --prefix TUNED_ --output tuned.h");
    const auto options = std::make_shared<ExportOptions>();
    add_database(command, options->database);
    add_selector(command, options->selector);
    command.option("--format", "NAME",
                   "For all trials: csv, json or t4. For the best configuration: knowledge, config (flat JSON), shell, "
                   "cmake or header (default: from the extension of --output, otherwise csv)",
                   Choice{k_formats, Choice{k_formats, [options](const std::string& text) {
                                                options->format = parse_format(text);
                                            }}});
    command.option("--output", "FILE",
                   "The file to write; a name ending in .gz is compressed (default: standard output)",
                   path_into(options->output.file));
    command.option("--into", "FILE",
                   "Write the values into a copy of this .knowledge file (default: the one that was tuned)",
                   path_into(options->output.base));
    command.option("--prefix", "TEXT", "Prefix for each name in the shell, cmake and header formats",
                   text_into(options->output.prefix));
    command.option("--trial", "N", "Export this trial instead of the best",
                   whole_into(options->trial, 1, k_most_trials));
    command.option("--time-unit", "UNIT", "For t4: the unit of time, where the problem does not tell it",
                   text_into(options->time_unit));
    command.flag("--json", "The same as --format json", options->as_json);
    command.action([options] { return run_export(*options); });
}

} // namespace lamarck::cli
