#include "cli/campaign/run.hpp"
#include "cli/commands/commands.hpp"
#include "cli/installation/bundled.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/output.hpp"
#include "evaluator/machine.hpp"
#include "report/report.hpp"
#include "results/exchange/export.hpp"
#include "results/output_guard/file_kinds.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/free_name.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

namespace lamarck::cli {
namespace fs = std::filesystem;
namespace {

constexpr const char* k_demo_problem = "poisson-2d-const";

struct DemoOptions {
    fs::path folder = "lamarck-demo";
    results::Plan plan{.settings = {.populations = 3, .population_size = 8, .topology = ga::Topology::ring},
                       .budget = k_default_budget,
                       .seconds = 150,
                       .jobs = evaluator::usable_cpus()};
    bool as_json = false;
};

/// The example is tuned in a copy, since Python would write into the installed one. An earlier copy stays as it is.
fs::path prepare_demo(const fs::path& folder)
{
    std::error_code ignored;
    fs::create_directories(folder, ignored);
    if (!fs::is_directory(folder, ignored) || ::access(folder.c_str(), W_OK) != 0) {
        throw support::InputError(fmt::format(
            "{}: the demo cannot write there; name another folder, as in `lamarck demo ~/demo`", folder.string()));
    }
    fs::path problem = folder / "poisson/2d-const.json";
    if (!fs::exists(problem, ignored)) {
        results::write_new_files(example_files("poisson", problem.parent_path()), false);
    }
    return problem;
}

/// The winner of each search as the demo writes it, the latest first.
std::vector<std::string> tuned_texts(const results::Reader& reader)
{
    std::vector<std::string> texts;
    for (const results::Revision& revision : reader.revisions()) {
        if (revision.name != k_demo_problem) {
            continue;
        }
        const results::Selection selection = results::select_revision(reader, revision);
        for (const results::Search& search : selection.searches) {
            if (search.winner) {
                try {
                    texts.push_back(results::export_trial(selection, reader.trial(*search.winner),
                                                          {problems::FixedFormat::knowledge}));
                } catch (const support::InputError&) { // The space has been edited.
                }
            }
        }
    }
    return texts;
}

/// Only what an earlier demo wrote is replaced. Beside any other file, the output gets a number.
void write_demo_results(const fs::path& database, const fs::path& folder)
{
    const results::Snapshot snapshot(database);
    const results::Selection selection = results::select(snapshot.reader(), {k_demo_problem});
    const results::Trial best = results::best_trial(snapshot.reader(), selection).value();
    const std::vector<std::string> earlier = tuned_texts(snapshot.reader());
    const fs::path tuned = support::free_name(folder / "tuned.knowledge", [&](const fs::path& file) {
        return std::any_of(earlier.begin(), earlier.end(), [&](const std::string& text) {
            return results::is_there_already({file, text});
        });
    });
    const fs::path report = support::free_name(folder / "report.html", results::is_own_page);
    support::write_atomically(tuned, results::export_trial(selection, best, {problems::FixedFormat::knowledge}));
    support::write_atomically(report, report::write_report(snapshot.reader(), {}).html);
    remark(fmt::format("\n{} now has {} and {}; the baseline was poisson/poisson.knowledge.\n"
                       "To see which settings mattered:\n  lamarck analyze --db {}",
                       folder.string(), report.filename().string(), tuned.filename().string(),
                       support::shell_quote(database.native())));
}

int run_demo(const DemoOptions& options)
{
    const fs::path database = options.folder / "results.db";
    const search::CampaignRequest request{{prepare_demo(options.folder)},
                                          {{}, database, options.folder / "work", options.plan}};
    remark("Tuning a 2D multigrid solver. Each evaluation generates, compiles, runs and checks one.");
    fs::path present = database;
    const int status = run_and_report(database, {.as_json = options.as_json}, [&](search::SearchContext context) {
        search::CampaignSummary summary = search::run_campaign(request, context);
        present = summary.database;
        return summary;
    });
    if (status == 0) {
        write_demo_results(fs::proximate(present), options.folder);
    }
    return status;
}

} // namespace

void add_demo(const Command& root)
{
    const Command command =
        root.subcommand("demo", "Tune an example multigrid solver (at most 100 evaluations and 150 s)",
                        "lamarck demo\n  lamarck demo /tmp/demo --budget 20");
    const auto options = std::make_shared<DemoOptions>();
    command.optional_argument("DIR", "The folder for the example and its results (default: lamarck-demo)",
                              path_into(options->folder));
    add_limits(command, options->plan.budget, options->plan.seconds);
    add_seed(command, options->plan.settings.seed);
    add_json(command, options->as_json);
    command.action([options] { return run_demo(*options); });
}

} // namespace lamarck::cli
