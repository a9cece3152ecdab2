#include "cli/commands/commands.hpp"
#include "cli/diagnosis/findings.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/best_result.hpp"
#include "cli/printing/output.hpp"
#include "cli/printing/progress_printer.hpp"
#include "cli/printing/recipe.hpp"
#include "cli/process/context.hpp"
#include "cli/process/signals.hpp"
#include "search/batch/chain.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::cli {
namespace {

using tools::diagnose::Diagnosis;
using tools::diagnose::RemedyResult;

/// Remedies are few, and most are switches.
constexpr std::size_t k_remedy_budget = 30;

struct DiagnoseOptions {
    tools::diagnose::Request request;
    bool skips_search = false;
    bool shows_last = false;
    bool applies = false;
    bool prints_rules = false;
    bool as_json = false;
};

/// One run of the command: diagnose, search and apply, as far as each is wanted and can be done.
class DiagnoseCommand {
public:
    explicit DiagnoseCommand(const DiagnoseOptions& options) : m_options(options), m_search(options.request.search) {}

    int run()
    {
        const auto last = load_last();
        const tools::diagnose::DiagnosisResult found =
            last ? tools::diagnose::DiagnosisResult{*last} : make_diagnosis();
        for (const char* key : {"search", "speedup", "chosen", "settings", "best_patch", "best_settings", "applied"}) {
            m_json.set(key, {});
        }
        m_json.set("remedy_problem", found.search ? support::Json(found.search->problem.native()) : support::Json());
        int status = 0;
        if (found.search && m_options.skips_search) {
            say(fmt::format("\nTry the remedies with: lamarck tune {} --fix {} {}",
                            support::shell_quote(found.search->problem.native()),
                            support::shell_quote(found.search->fix_files.front().native()), database_option()));
            say("Then see what is chosen with: " + command_with("--last"));
        } else if (found.search) {
            status = search(*found.search);
        }
        if (status == 0) {
            report_remedies(found.diagnosis);
        }
        if (m_options.as_json) {
            print_json(m_json);
        }
        return status;
    }

private:
    std::string database_option() const { return "--db " + support::shell_quote(m_search.database.native()); }

    void say(std::string_view line) const
    {
        if (!m_options.as_json) {
            print(line);
        }
    }

    std::string command_with(std::string_view flag) const
    {
        return fmt::format("lamarck diagnose {} {} {}", support::shell_quote(m_search.problem.native()), flag,
                           database_option());
    }

    std::optional<RemedyResult> remedy_result_of(const Diagnosis& diagnosis) const
    {
        return tools::diagnose::find_remedy_result(results::Snapshot(m_search.database).reader(), diagnosis);
    }

    /// The last diagnosis, if it is to be used in place of a new one.
    std::optional<Diagnosis> load_last()
    {
        const auto stored =
            m_options.applies || m_options.shows_last ? tools::diagnose::find_last(m_options.request) : std::nullopt;
        if (!stored && m_options.shows_last) {
            throw support::InputError(fmt::format("{}: holds no diagnosis of {}{}; leave out --last to make one",
                                                  m_search.database.string(), m_search.problem.string(),
                                                  m_options.request.settings.empty() ? "" : " with this --config"));
        }
        if (!stored) {
            return std::nullopt;
        }
        Diagnosis diagnosis = Diagnosis::from_json(*stored);
        const auto result = remedy_result_of(diagnosis);
        if (!result && !m_options.shows_last) {
            return std::nullopt;
        }
        if (m_options.applies && result && !result->is_finished) {
            throw support::InputError(
                fmt::format("the search of the last diagnosis has not ended, so nothing was applied; continue it with "
                            "`{}`, or diagnose again without --apply",
                            search::batch::resume_command(m_search.database)));
        }
        m_json = *stored;
        say(fmt::format("From the last diagnosis, in {}", diagnosis.folder));
        if (m_options.shows_last && !m_options.as_json) {
            print_diagnosis(diagnosis);
        }
        return diagnosis;
    }

    tools::diagnose::DiagnosisResult make_diagnosis()
    {
        ProgressPrinter printer(ProgressPrinter::Detail::notes);
        auto found = tools::diagnose::diagnose_program(m_options.request, context_for(printer));
        m_json = found.diagnosis.json();
        if (!m_options.as_json) {
            print_diagnosis(found.diagnosis);
            flush_output();
        }
        return found;
    }

    int search(const search::SearchRequest& request)
    {
        remark("\nTrying the remedies, as switches of " + request.problem.string());
        const search::SearchSummary summary = [&] {
            ProgressPrinter printer(ProgressPrinter::Detail::all);
            return search::tune(with_default_budget(request, k_remedy_budget), context_for(printer));
        }();
        m_search.database = database_after_search(request.database, summary.database);
        const results::Snapshot snapshot(m_search.database);
        const SearchReport answer(snapshot.reader(), summary);
        m_json.set("search", answer.json());
        if (!m_options.as_json) {
            print("");
            answer.print();
            print_how_to_continue(m_search.database, summary.stop_reason);
        }
        if (!is_complete(summary.stop_reason)) {
            say("Then see what is chosen with: " + command_with("--last"));
        }
        const bool has_failed = answer.warn_and_check_failure();
        return summary.stop_reason == results::StopReason::interrupted ? interruption_status() : has_failed ? 1 : 0;
    }

    void report_remedies(const Diagnosis& diagnosis)
    {
        const auto found = remedy_result_of(diagnosis);
        const RemedyResult result = found.value_or(RemedyResult{});
        if (found && !m_options.as_json) {
            print("\nRemedies: " + tools::diagnose::describe(result));
            print_switch_statuses(diagnosis, result);
        }
        if (found) {
            m_json.set("speedup", result.speedup ? support::Json(result.speedup->estimate) : support::Json());
            m_json.set("chosen", result.chosen.json());
        }
        // From here on, Ctrl-C cannot end the process between two of the user's files.
        if (const auto patch = write_best_patch(diagnosis, result, watch_signals())) {
            m_json.set("best_patch", patch->native());
            say("The chosen rewrites are in " + patch->string());
            if (!m_options.applies) {
                say("Apply them with: " + command_with("--apply"));
            }
        }
        if (m_options.applies) {
            apply(diagnosis, result);
        }
        export_settings(diagnosis, result);
    }

    void export_settings(const Diagnosis& diagnosis, const RemedyResult& result)
    {
        const auto file = write_best_settings(diagnosis, result);
        if (!file) {
            return;
        }
        support::Json flags = support::Json::object();
        support::Json variables = support::Json::object();
        say("The speed-up includes these settings, which you have to adopt yourself:");
        for (const auto& [family, words] : result.settings.flags) {
            flags.set(family, words);
            say(fmt::format("  behind the flags of {}: {}", family == "gcc" ? "GCC" : "Clang", words));
        }
        for (const auto& [name, value] : result.settings.variables) {
            variables.set(name, value);
            say(fmt::format("  for the run: {}={}", name, support::shell_quote(value)));
        }
        say("A shell gets them with: . " + support::shell_quote(file->native()));
        m_json.set("settings", support::Json::object({{"flags", std::move(flags)}, {"env", std::move(variables)}}));
        m_json.set("best_settings", file->native());
    }

    void apply(const Diagnosis& diagnosis, const RemedyResult& result)
    {
        std::vector<std::string> names;
        for (const std::filesystem::path& file : apply_rewrites(diagnosis, result, m_search.problem)) {
            say("Changed " + names.emplace_back(file));
        }
        m_json.set("applied", support::Json::array_of(names));
        if (names.empty()) {
            say("No file was changed, since no rewrite is part of a confirmed gain.");
        }
    }

    const DiagnoseOptions& m_options;
    search::SearchRequest m_search; ///< Its database follows a rename.
    support::Json m_json;
};

int run_diagnose(const DiagnoseOptions& options)
{
    if (options.prints_rules) {
        print_raw(tools::diagnose::shipped_rules());
        return 0;
    }
    if (options.request.search.problem.empty()) {
        throw support::InputError("name the problem file, as in `lamarck diagnose problem.json`");
    }
    if (options.applies && options.skips_search) {
        throw support::InputError("--apply takes only what a search has confirmed; leave out --no-search, or apply a "
                                  "patch yourself");
    }
    return DiagnoseCommand(options).run();
}

} // namespace

void add_diagnose(const Command& root)
{
    const Command command =
        root.subcommand("diagnose", "Find a program's bottlenecks, and test possible remedies with a search",
                        "lamarck diagnose problem.json\n  lamarck diagnose problem.json --apply");
    const auto options = std::make_shared<DiagnoseOptions>();
    tools::diagnose::Request& request = options->request;
    command.optional_argument("PROBLEM", "The problem file", path_into(request.search.problem));
    command.options("--config", "NAME=VALUE",
                    "Use this value instead of the baseline's; also takes a JSON object or a JSON file",
                    texts_into(request.settings));
    command.options("--rules", "FILE", "A file that adds, changes or removes diagnosis rules",
                    paths_into(request.rule_files));
    command.flag("--print-rules", "Print the built-in rules in the format of --rules", options->prints_rules);
    command.options("--metrics", "FILE", "Import a table of metrics from another tool, by file and line or by function",
                    paths_into(request.metric_files));
    command.options("--event", "METRIC=EVENT", "Also sample this hardware counter, as the metric METRIC",
                    texts_into(request.events));
    command.flag("--no-search", "Write the patches and the problem file for the remedies, but do not test them",
                 options->skips_search);
    command.flag("--last", "Show the last diagnosis and the remedies that its search chose, without running anything",
                 options->shows_last);
    command.flag("--apply", "Apply the confirmed rewrites of the last diagnosis, or of a new one, to your source files",
                 options->applies);
    command.option("--tree", "DIR", "The folder to copy for the build (default: the problem file's)",
                   path_into(request.tree));
    command.options("--exclude", "PATTERN", "Do not copy files and folders that match this pattern",
                    texts_into(request.excluded));
    command.flag("--unconfined", "Run without the sandbox that write-protects your original files",
                 request.is_unconfined);
    add_database(command, request.search.database);
    add_work_dir(command, request.search.work_dir);
    add_search_settings(command, request.search.plan);
    command.option("--jobs", "J", "Number of evaluations to run at once (default: 1, or one per Slurm slot)",
                   jobs_into(request.search.plan));
    add_no_slurm(command, request.search.plan.nodes.is_off);
    add_json(command, options->as_json);
    command.action([options] { return run_diagnose(*options); });
}

} // namespace lamarck::cli
