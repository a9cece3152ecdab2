#include "cli/campaign/run.hpp"
#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"

namespace lamarck::cli {
namespace {

struct ResumeOptions {
    search::ResumeRequest request;
    RunOptions run_options;
};

int run_resume(const ResumeOptions& options)
{
    RunOptions run_options = options.run_options;
    run_options.inputs.problems = {options.request.problem};
    return run_and_report(options.request.database, run_options,
                          [&](search::SearchContext context) { return search::resume(options.request, context); });
}

} // namespace

void add_resume(const Command& root)
{
    const Command command =
        root.subcommand("resume", "Continue an interrupted search, or extend a finished one with larger limits",
                        "lamarck resume --db results.db --budget 500");
    const auto options = std::make_shared<ResumeOptions>();
    search::ResumeRequest& request = options->request;
    add_database(command, request.database);
    command.option("--search", "N", "Resume only this search; lamarck status shows the numbers",
                   whole_into(request.search, 1, k_most_trials));
    add_variant(command, request.variant);
    command.option("--problem", "NAME", "Resume only this problem; give its name, or its file if that has moved",
                   text_into(request.problem));
    add_limits(command, request.limits.budget, request.limits.seconds);
    add_deadline(command, request.limits.until);
    command.option("--jobs", "J", "Number of evaluations to run at once (default: as before)",
                   whole_into(request.jobs, 1, k_most_jobs));
    command.option("--work-dir", "DIR", "The folder in which evaluations build and run (default: as before)",
                   [&request](const std::string& text) { path_into(request.work_dir.emplace())(text); });
    add_no_slurm(command, request.ignores_slurm);
    command.flag("--slurm", "Undo an earlier --no-slurm", request.uses_slurm);
    add_run_options(command, options->run_options);
    command.action([options] { return run_resume(*options); });
}

} // namespace lamarck::cli
