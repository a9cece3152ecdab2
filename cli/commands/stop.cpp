#include "search/campaign/stop.hpp"
#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/output.hpp"
#include "results/storage/lock.hpp"
#include "search/batch/chain.hpp"
#include "support/numbers.hpp"

#include <fmt/core.h>

namespace lamarck::cli {
namespace {

struct StopOptions {
    std::filesystem::path database;
    double seconds = 60;
    bool returns_at_once = false;
    bool as_json = false;
};

/// Trouble with Slurm must not keep a search from being stopped.
std::optional<std::string> cancel_waiting_job(const std::filesystem::path& database)
{
    try {
        return search::batch::end_chain(database);
    } catch (const support::Failure& failure) {
        remark(fmt::format("Warning: a Slurm job may still be waiting to start: {}", failure.what()));
        return std::nullopt;
    }
}

int run_stop(const StopOptions& options)
{
    const auto job = cancel_waiting_job(options.database);
    const search::StopReport report =
        job && !results::WriteLock::holder(options.database)
            ? search::StopReport()
            : search::stop_writer(options.database, options.returns_at_once ? 0 : options.seconds);
    if (options.as_json) {
        print_json(support::Json::object(
            {{"process", report.writer}, {"running", !report.has_ended}, {"cancelled_job", job}}));
    } else if (job && !report.writer) {
        print("Cancelled Slurm job " + *job + ".");
    } else if (!report.writer) {
        print("Nothing is running on " + options.database.string() + ".");
    } else if (report.has_ended) {
        print(fmt::format("Stopped {}. Continue with: {}", *report.writer,
                          search::batch::resume_command(options.database)));
    } else {
        print(fmt::format("Asked {} to stop.", *report.writer));
    }
    if (!report.has_ended && !options.returns_at_once) {
        throw support::Failure(fmt::format("{} is still running after {}. The request stands; if you kill it instead, "
                                           "only what is in flight is lost",
                                           report.writer.value(), support::format_duration(options.seconds)));
    }
    return 0;
}

} // namespace

void add_stop(const Command& root)
{
    const Command command = root.subcommand(
        "stop", "Stop the search that is running on a database, from any shell or host; it can be resumed",
        "lamarck stop --db results.db");
    const auto options = std::make_shared<StopOptions>();
    add_database(command, options->database);
    command.option("--wait", "TIME", "How long to wait for the search to stop (default: 60s)",
                   [options](const std::string& text) { options->seconds = parse_seconds(text); });
    command.flag("--no-wait", "Ask the search to stop, and return at once", options->returns_at_once);
    add_json(command, options->as_json);
    command.action([options] { return run_stop(*options); });
}

} // namespace lamarck::cli
