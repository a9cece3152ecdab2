#include "cli/campaign/run.hpp"
#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/output.hpp"
#include "cli/printing/progress_printer.hpp"
#include "search/batch/chain.hpp"
#include "support/error.hpp"
#include "support/local_time.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::cli {
namespace fs = std::filesystem;
namespace {

using Names = std::vector<std::string>;

/// Options that submit handles itself, and does not pass on to the search as typed.
const Names k_submit_options{"--nodes",  "--partition", "--account", "--job-time", "--sbatch", "--no-exclusive",
                             "--margin", "--print",     "--resume",  "--json",     "--until"};
const Names k_resume_options{"--db", "--budget", "--time", "--jobs", "--work-dir", "--no-slurm"};

struct SubmitOptions {
    search::CampaignRequest campaign;
    search::batch::Request batch;
    bool resumes = false;
    bool only_prints = false;
    bool as_json = false;
};

Names search_command(const SubmitOptions& options, const std::vector<Command::Given>& given)
{
    Names words{options.resumes ? "resume" : "tune"};
    for (const fs::path& problem : options.campaign.problems) {
        words.push_back(problem.native().starts_with('-') ? "." / problem : problem);
    }
    for (const auto& [name, value] : given) {
        if (std::count(k_submit_options.begin(), k_submit_options.end(), name) > 0) {
            continue;
        }
        if (options.resumes && std::count(k_resume_options.begin(), k_resume_options.end(), name) == 0) {
            throw support::InputError(fmt::format("a search keeps its {} when it is resumed; leave that out", name));
        }
        words.push_back(name);
        if (value) {
            words.push_back(*value);
        }
    }
    // `07:00` would mean another day to a job that starts late.
    if (options.campaign.until) {
        words.insert(words.end(), {"--until", support::format_universal_time(*options.campaign.until)});
    }
    return words;
}

/// Nothing where a range of nodes, or another option of sbatch, leaves the number to Slurm.
std::optional<std::size_t> job_nodes(const std::vector<Command::Given>& given)
{
    std::optional<std::int64_t> nodes = 1;
    for (const auto& [name, value] : given) {
        if (name == "--sbatch") {
            return std::nullopt;
        }
        nodes = name == "--nodes" ? support::parse_integer(value.value_or("")) : nodes;
    }
    return nodes > 0 ? std::optional(static_cast<std::size_t>(nodes.value_or(0))) : std::nullopt;
}

/// Reports mistakes now, before the job waits for its nodes.
void check_search(const SubmitOptions& options, const std::vector<Command::Given>& given)
{
    if (options.resumes != options.campaign.problems.empty()) {
        throw support::InputError("give either a PROBLEM or --resume.\nSee `lamarck submit --help`.");
    }
    const fs::path& database = options.campaign.search.database;
    if (std::error_code ignored;
        options.resumes || (fs::exists(database, ignored) && !fs::is_empty(database, ignored))) {
        const results::Snapshot must_be_ours(database);
    }
    if (!options.resumes) {
        ProgressPrinter printer(ProgressPrinter::Detail::notes);
        search::check_campaign(options.campaign, printer, job_nodes(given));
    }
}

int run_submit(const SubmitOptions& options, const std::vector<Command::Given>& given)
{
    search::batch::Request request = options.batch;
    request.database = options.campaign.search.database;
    request.command = search_command(options, given);
    request.earlier_script = options.resumes ? search::batch::earlier_script(request.database) : "";
    check_search(options, given);
    if (options.only_prints) {
        const std::string script = search::batch::script_here(request);
        options.as_json ? print_json(support::Json::object({{"text", script}})) : print_raw(script);
        return 0;
    }
    results::guard_output({"", search::batch::script_file(request.database), results::OutputKind::batch_script, true},
                          inputs_of(options.campaign));
    const search::batch::Submission submission = search::batch::submit(request);
    if (options.as_json) {
        print_json(support::Json::object({{"job", submission.job}, {"script", submission.script.native()}}));
    } else {
        print(fmt::format("Submitted job {} from {}. Follow it with `lamarck status --db {}`; `lamarck stop` ends it.",
                          submission.job, submission.script.string(), support::shell_quote(request.database.native())));
    }
    return 0;
}

void add_job_options(const Command& command, search::batch::Request& request)
{
    const auto pass_on = [&request](const std::string& start) -> Setter {
        return [&request, start](const std::string& text) {
            request.options.push_back(search::batch::sbatch_option(start + text));
        };
    };
    command.option("--nodes", "N", "Number of nodes for each job (default: 1)", pass_on("nodes="));
    command.option("--partition", "NAME", "The Slurm partition", pass_on("partition="));
    command.option("--account", "NAME", "The account to charge", pass_on("account="));
    command.option("--job-time", "TIME", "The time limit of each job, such as 8h (default: the partition's)",
                   [limit = pass_on("time=")](const std::string& text) { limit(search::batch::slurm_time(text)); });
    command.options("--sbatch", "OPTION", "Any other long option of sbatch, such as --sbatch=--constraint=icelake",
                    pass_on(""));
    command.flag("--no-exclusive", "Share the nodes with other jobs", request.shares_nodes);
    command.option("--margin", "TIME",
                   "Stop each job this long before its time limit (default: 5 % of it, between 15s and 2m)",
                   [&request](const std::string& text) { request.margin = parse_seconds(text); });
}

} // namespace

void add_submit(const Command& root)
{
    const Command command =
        root.subcommand("submit", "Tune in Slurm batch jobs; each job submits the next until the search is done",
                        "lamarck submit problem.json --budget 2000 --nodes 4 --partition work --job-time 8h");
    const auto options = std::make_shared<SubmitOptions>();
    command.optional_arguments(
        "PROBLEM", "One or more problem files; they are tuned in turn and share the limits",
        [options](const std::string& text) { path_into(options->campaign.problems.emplace_back())(text); });
    add_job_options(command, options->batch);
    command.flag("--print", "Print the batch script instead of submitting it", options->only_prints);
    command.flag("--resume", "Resume the search in the database; give no PROBLEM", options->resumes);
    add_tune_options(command, options->campaign);
    add_json(command, options->as_json);
    command.action([options, command] { return run_submit(*options, command.given()); });
}

} // namespace lamarck::cli
