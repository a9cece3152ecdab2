#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/progress_printer.hpp"
#include "cli/process/context.hpp"
#include "search/batch/batch_job.hpp"

namespace lamarck::cli {

void add_batch(const Command& root)
{
    const Command command =
        root.subcommand("batch", "What the script of submit runs: one Slurm job's part of a search",
                        "lamarck batch --db results.db --script \"$0\" \"$@\" -- tune problem.json --db results.db");
    const auto batch_job = std::make_shared<search::batch::BatchJob>();
    command.arguments("COMMAND", "tune or resume, with its arguments",
                      [batch_job](const std::string& text) { batch_job->request.command.push_back(text); });
    add_database(command, batch_job->request.database);
    command.option("--script", "FILE", "The batch script, which is submitted again to go on",
                   path_into(batch_job->script));
    command.option("--margin", "TIME", "How long before the job's limit to stop",
                   [batch_job](const std::string& text) { batch_job->request.margin = parse_seconds(text); });
    command.flag("--follow-up", "An earlier job has begun, so resume", batch_job->is_follow_up);
    command.action([batch_job] {
        ProgressPrinter printer(ProgressPrinter::Detail::notes);
        return search::batch::run_batch_job(*batch_job, context_for(printer));
    });
}

} // namespace lamarck::cli
