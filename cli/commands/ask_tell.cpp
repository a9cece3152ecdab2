#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/progress_printer.hpp"
#include "cli/process/context.hpp"
#include "cli/process/signals.hpp"

namespace lamarck::cli {

void add_ask_tell(const Command& root)
{
    const Command command =
        root.subcommand("ask-tell", "Search while your own program measures the configurations, over JSON lines",
                        "lamarck ask-tell problem.json --db results.db --budget 50\n"
                        "    asks    {\"id\":1,\"config\":{\"opt\":3}}\n"
                        "    reads   {\"id\":1,\"metrics\":{\"time\":1.25}}  or  "
                        "{\"id\":1,\"status\":\"build_failed\"}\n"
                        "    ends    {\"best\":{\"opt\":3}}");
    const auto request = std::make_shared<search::SearchRequest>();
    command.argument("PROBLEM", "The problem file", path_into(request->problem));
    add_variant(command, request->variant);
    add_search(command, *request);
    command.option("--cost-budget", "TIME", "Stop once the seconds in the answers add up to this, such as 3600 or 8h",
                   [request](const std::string& text) { request->plan.cost_budget = parse_seconds(text); });
    command.action([request] {
        ProgressPrinter printer(ProgressPrinter::Detail::notes);
        search::ask_tell(with_default_budget(*request), context_for(printer));
        return signal_status();
    });
}

} // namespace lamarck::cli
