#include "cli/campaign/run.hpp"

#include "cli/campaign/detaching_printer.hpp"
#include "cli/campaign/summary.hpp"
#include "cli/parsing/options.hpp"
#include "cli/process/context.hpp"
#include "support/local_time.hpp"

namespace lamarck::cli {
namespace fs = std::filesystem;
namespace {

using CampaignWork = std::function<search::CampaignSummary(search::SearchContext)>;

search::CampaignSummary work_in_foreground(const CampaignWork& work)
{
    ProgressPrinter printer(ProgressPrinter::Detail::all);
    return work(context_for(printer));
}

fs::path log_of(const fs::path& database, const RunOptions& run_options)
{
    fs::path log = run_options.log.empty() ? fs::path(database.native() + ".log") : run_options.log;
    results::CommandInputs inputs = run_options.inputs;
    inputs.databases.push_back(database);
    results::guard_output({"--log", log, results::OutputKind::log}, inputs);
    return log;
}

} // namespace

void add_deadline(const Command& command, std::optional<std::time_t>& target)
{
    command.option("--until", "WHEN", "Finish by this local time, such as 07:00 or 'mon 07:00'",
                   [&target](const std::string& text) {
                       const std::time_t now = std::time(nullptr);
                       target = support::parse_local_time(text, now);
                       if (!target) {
                           throw support::InputError("give a local time like 07:00, 7am, 'mon 07:00' or "
                                                     "'2031-03-30 07:00'; for a duration there is --time");
                       }
                       if (*target <= now) {
                           throw support::InputError("that has passed; it is now " + support::format_local_time(now));
                       }
                   });
}

results::CommandInputs inputs_of(const search::CampaignRequest& request)
{
    const search::SearchRequest& search = request.search;
    results::CommandInputs inputs{search.plan.knowledge, request.problems, search.fix_files};
    inputs.databases.push_back(search.database);
    inputs.files.insert(inputs.files.end(), search.start_files.begin(), search.start_files.end());
    return inputs;
}

void add_run_options(const Command& command, RunOptions& target)
{
    command.flag("--detach", "Run in the background once the search has started; it survives a logout",
                 target.detaches);
    command.option("--log", "FILE",
                   "The file that --detach appends its output to (default: the database's name plus .log)",
                   path_into(target.log));
    add_json(command, target.as_json);
}

int run_and_report(const fs::path& database, const RunOptions& run_options, const CampaignWork& work)
{
    if (!run_options.detaches) {
        if (!run_options.log.empty()) {
            throw support::InputError("--log is for --detach; add that, or redirect the output");
        }
        return report_campaign(database, work_in_foreground(work), run_options.as_json);
    }
    DetachingPrinter printer(log_of(database, run_options));
    return printer.is_parent() ? printer.await_start(database, run_options.as_json)
                               : report_campaign(database, work(context_for(printer)), run_options.as_json);
}

} // namespace lamarck::cli
