#include "cli/commands/commands.hpp"
#include "cli/context.hpp"
#include "cli/options.hpp"
#include "cli/progress_printer.hpp"
#include "cli/signals.hpp"

namespace lamarck::cli {

void add_ask_tell(const Command& root)
{
    const Command command = root.subcommand("ask-tell", "Search with your own program measuring, in JSON lines",
                                            "lamarck ask-tell problem.json --db results.db --budget 50\n"
                                            "    asks    {\"id\":1,\"config\":{\"opt\":3}}\n"
                                            "    reads   {\"id\":1,\"metrics\":{\"time\":1.25}}  or  "
                                            "{\"id\":1,\"status\":\"build_failed\"}\n"
                                            "    ends    {\"best\":{\"opt\":3}}");
    const auto request = std::make_shared<service::SearchRequest>();
    command.argument("PROBLEM", "The problem file", path_into(request->problem));
    add_search(command, *request);
    command.action([request] {
        ProgressPrinter printer(ProgressPrinter::Detail::notes);
        service::ask_tell(with_default_budget(*request), context_for(printer));
        return signal_status();
    });
}

} // namespace lamarck::cli
