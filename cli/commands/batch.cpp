#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/progress_printer.hpp"
#include "cli/process/context.hpp"
#include "search/batch/batch_job.hpp"

namespace lamarck::cli {

void add_batch(const Command& root)
{
    const Command command =
        root.subcommand("batch", "Run one Slurm job of a search (called by the script that submit writes)",
                        "lamarck batch --db results.db --script \"$0\" \"$@\" -- tune problem.json --db results.db");
    const auto batch_job = std::make_shared<search::batch::BatchJob>();
    command.arguments("COMMAND", "The command to run: tune or resume, with its arguments",
                      [batch_job](const std::string& text) { batch_job->request.command.push_back(text); });
    add_database(command, batch_job->request.database);
    command.option("--script", "FILE", "The batch script to submit again for the next job",
                   path_into(batch_job->script));
    command.option("--margin", "TIME", "Stop this long before the job's time limit",
                   [batch_job](const std::string& text) { batch_job->request.margin = parse_seconds(text); });
    command.flag("--follow-up", "Resume the search that an earlier job started", batch_job->is_follow_up);
    command.action([batch_job] {
        ProgressPrinter printer(ProgressPrinter::Detail::notes);
        return search::batch::run_batch_job(*batch_job, context_for(printer));
    });
}

} // namespace lamarck::cli
