#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/output.hpp"
#include "cli/printing/progress_printer.hpp"
#include "cli/printing/recipe.hpp"
#include "cli/process/context.hpp"
#include "evaluator/machine.hpp"
#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"
#include "tools/flags/request.hpp"

#include <cmath>

namespace lamarck::cli {
using tools::flags::Request;
namespace {

/// Few flags matter to any one program, and the search finds them early.
constexpr std::size_t k_flags_budget = 40;

struct FlagsOptions {
    Request request;
    bool as_json = false;
};

Setter tolerance_into(std::optional<double>& target)
{
    return [&target](const std::string& text) {
        target = support::parse_real(text);
        if (!target || !std::isfinite(*target) || *target < 0) {
            throw support::InputError("give a number like 1e-6, or 0 for none");
        }
    };
}

void add_program(const Command& command, Request& request)
{
    command.optional_arguments("SOURCES", "The program's C, C++ or Fortran files", paths_into(request.sources));
    command.option("--build", "LINE",
                   "The command that builds the program, with {flags} where the flags go; use it instead of SOURCES",
                   text_into(request.build));
    command.options(
        "--run", "LINE",
        "The command to time (default with SOURCES: the program); if repeated, the commands are timed together",
        texts_into(request.runs));
    command.options("--args", "TEXT", "The program's arguments; if repeated, the runs are timed together",
                    texts_into(request.arguments));
    command.options("--proxy-args", "TEXT",
                    "Arguments for a cheaper run, on which the search starts; the cheapest first",
                    texts_into(request.proxy_arguments));
    command.options(
        "--compiler", "NAME",
        "A compiler to try; may be repeated, and the first is the baseline (default: yours and those installed)",
        texts_into(request.compilers));
    command.option("--baseline-flags", "FLAGS", "The flags that you use now (default: -O2)",
                   text_into(request.baseline_flags));
    command.option("--fixed-flags", "FLAGS", "Flags that every build needs, such as -Iinclude -DN=100",
                   text_into(request.fixed_flags));
    command.option("--libs", "FLAGS", "Libraries and objects to link SOURCES with", text_into(request.libraries));
    command.options("--data", "PATH", "A file or folder that the program reads, to be copied along with SOURCES",
                    paths_into(request.data));
    command.option("--tree", "DIR", "The folder to copy for --build (default: the current one)",
                   path_into(request.tree));
    command.options("--exclude", "PATTERN", "Do not copy files and folders that match this pattern",
                    texts_into(request.excluded));
    command.flag("--unconfined", "Run without the sandbox that write-protects your original files",
                 request.is_unconfined);
    command.flag("--fast-math", "Also try flags that change floating-point results", request.allows_fast_math);
    command.flag("--no-threads", "Do not tune the number and placement of OpenMP threads", request.leaves_threads);
}

void add_measuring(const Command& command, Request& request)
{
    tools::flags::Comparison& comparison = request.comparison;
    command.option("--time-regex", "REGEX",
                   "Read the time from the program's output with this regex (default: measure wall time)",
                   [&request](const std::string& text) { request.time_regex = support::Pattern(text).expression(); });
    const std::vector<std::string> picks{"last", "first", "min", "max", "sum", "mean"};
    command.option(
        "--pick", "WHICH", "The value to use if --time-regex matches several times: last, first, min, max, sum or mean",
        Choice{picks, [&request, picks](const std::string& text) { request.pick = picks[parse_choice(text, picks)]; }});
    command.option("--timeout", "TIME", "The time limit for one run (default: 1h)",
                   [&request](const std::string& text) { request.timeout = parse_seconds(text); });
    command.option("--tolerance", "R", "Allowed relative difference between numbers in the output and the baseline's",
                   tolerance_into(comparison.relative));
    command.option("--absolute-tolerance", "A",
                   "Allowed absolute difference between numbers in the output and the baseline's",
                   tolerance_into(comparison.absolute));
    command.options(
        "--ignore", "REGEX", "Ignore output that matches this regex when comparing with the baseline",
        [&comparison](const std::string& text) { comparison.ignore.push_back(support::Pattern(text).expression()); });
    command.options("--ignore-file", "PATTERN",
                    "Ignore output files that match this pattern when comparing with the baseline",
                    texts_into(comparison.ignored_files));
    command.option("--output-file", "FILE", "Compare only this output file with the baseline's",
                   text_into(comparison.file));
    command.flag("--no-compare", "Do not compare output with the baseline's; check only the exit status",
                 comparison.is_off);
}

void add_storing(const Command& command, Request& request)
{
    search::SearchRequest& search = request.search;
    command.option("--db", "FILE", "The results database (default: under ~/.local/state/lamarck)",
                   path_into(search.database));
    command.option("--work-dir", "DIR",
                   "The folder in which evaluations build and run (default: under ~/.local/state/lamarck)",
                   path_into(search.work_dir));
    command.option("--write-problem", "FILE", "Where to write the generated problem file (default: in the work folder)",
                   path_into(search.problem));
    command.flag("--dry-run", "Show the search space and the commands, without searching", request.is_dry_run);
    search.plan.jobs = evaluator::usable_cpus();
    command.option("--jobs", "J",
                   "Number of builds to run at once; timed runs take turns (default: the number of CPUs)",
                   jobs_into(search.plan));
    add_node_use(command, search.plan.nodes);
    add_search_settings(command, search.plan);
    add_fixed_files(command, search);
    add_cache_size(command, search.plan.cache_bytes);
}

search::SearchRequest prepare(const Request& request)
{
    ProgressPrinter printer(ProgressPrinter::Detail::notes);
    return with_default_budget(tools::flags::prepare(request, context_for(printer)), k_flags_budget);
}

search::SearchSummary search(const search::SearchRequest& request)
{
    ProgressPrinter printer(ProgressPrinter::Detail::all);
    return search::tune(request, context_for(printer));
}

int run_flags(const FlagsOptions& options)
{
    const search::SearchRequest request = prepare(options.request);
    if (options.request.is_dry_run) {
        return show_problem(request, options.as_json);
    }
    remark("For best, status, export and resume: --db " + support::shell_quote(request.database.native()));
    return report_with_recipe(request.database, search(request), options.as_json);
}

} // namespace

void add_flags(const Command& root)
{
    const Command command =
        root.subcommand("flags", "Tune a program's compiler flags and threads, without a problem file",
                        "lamarck flags kernel.c\n  lamarck flags --build 'make CFLAGS={flags}' --run ./app");
    const auto options = std::make_shared<FlagsOptions>();
    add_program(command, options->request);
    add_measuring(command, options->request);
    add_storing(command, options->request);
    add_json(command, options->as_json);
    command.action([options] { return run_flags(*options); });
}

} // namespace lamarck::cli
