#include "results/export.hpp"
#include "cli/answers.hpp"
#include "cli/commands/commands.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::cli {
namespace {

enum class Format { csv, json, knowledge };
const std::vector<std::string> k_formats{"csv", "json", "knowledge"};

struct ExportOptions {
    std::filesystem::path database;
    results::Selector selector;
    std::optional<Format> format;
    std::filesystem::path output;
    std::optional<std::int64_t> trial;
    bool as_json = false;
};

Format format_of(const ExportOptions& options)
{
    const std::string ending = support::to_lower(options.output.extension().native());
    return options.format.value_or(options.as_json || ending == ".json" ? Format::json
                                   : ending == ".knowledge"             ? Format::knowledge
                                                                        : Format::csv);
}

void require_sense(const ExportOptions& options)
{
    if (options.trial && format_of(options) != Format::knowledge) {
        throw support::InputError(
            "--trial chooses a configuration for --format knowledge; the others hold every trial");
    }
    if (std::error_code ignored; std::filesystem::equivalent(options.output, options.database, ignored)) {
        throw support::InputError(
            fmt::format("--output {} would replace the database; choose another name", options.output.string()));
    }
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

int run_export(ExportOptions options)
{
    require_sense(options);
    const results::Snapshot snapshot(options.database);
    const results::Reader& reader = snapshot.reader();
    if (options.trial) {
        options.selector.revision = number_of(reader.revision_of(results::TrialKey{*options.trial}));
    }
    const results::Selection selection = results::select(reader, options.selector);
    const auto changes = service::find_changes(selection);
    std::string text;
    const auto sink = options.output.empty() ? results::Sink(print_raw) : [&](std::string_view part) { text += part; };
    switch (format_of(options)) {
    case Format::csv:
        results::export_csv(reader, selection, sink);
        break;
    case Format::json:
        results::export_json(reader, selection, changes, sink);
        break;
    case Format::knowledge:
        sink(results::export_knowledge(selection, chosen_trial(reader, selection, options)));
    }
    if (!options.output.empty()) {
        support::write_atomically(options.output, text);
    }
    remark_on_selection(selection, changes);
    return 0;
}

} // namespace

void add_export(const Command& root)
{
    const Command command =
        root.subcommand("export", "Write all trials as CSV or JSON, or the best as a .knowledge file",
                        "lamarck export --db results.db --format knowledge --output tuned.knowledge");
    const auto options = std::make_shared<ExportOptions>();
    add_database(command, options->database);
    add_selector(command, options->selector);
    command.option("--format", "NAME", "csv, json or knowledge (default: by the ending of --output, else csv)",
                   [options](const std::string& text) { choice_into(options->format.emplace(), k_formats)(text); });
    command.option("--output", "FILE", "Where to write (default: the standard output)", path_into(options->output));
    command.option("--trial", "N", "For knowledge: this trial instead of the best",
                   whole_into(options->trial, 1, k_most_trials));
    command.flag("--json", "The same as --format json", options->as_json);
    command.action([options] { return run_export(*options); });
}

} // namespace lamarck::cli
