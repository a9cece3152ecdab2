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
    const auto shift = std::make_shared<search::batch::Shift>();
    command.arguments("COMMAND", "tune or resume, with its arguments",
                      [shift](const std::string& text) { shift->request.command.push_back(text); });
    add_database(command, shift->request.database);
    command.option("--script", "FILE", "The batch script, which is submitted again to go on", path_into(shift->script));
    command.option("--margin", "TIME", "How long before the job's limit to stop",
                   [shift](const std::string& text) { shift->request.margin = parse_seconds(text); });
    command.flag("--follow-up", "An earlier job has begun, so resume", shift->is_follow_up);
    command.action([shift] {
        ProgressPrinter printer(ProgressPrinter::Detail::notes);
        return search::batch::work_shift(*shift, context_for(printer));
    });
}

} // namespace lamarck::cli
