#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/parsing/units.hpp"
#include "cli/printing/output.hpp"
#include "cli/process/signals.hpp"
#include "server/server.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

namespace lamarck::cli {
namespace {

struct ServeOptions {
    server::ServeRequest request;
    bool as_json = false;
};

void announce_server(const ServeOptions& options, const server::Address& address)
{
    const std::string url = fmt::format("http://127.0.0.1:{}/", address.port);
    if (options.as_json) {
        print_json(
            support::Json::object({{"url", url}, {"port", address.port}, {"token_file", address.token_file.native()}}));
    } else {
        utsname names{};
        ::uname(&names);
        print(fmt::format("Serving {} at {}\nThe token is in {}\nFrom another machine: ssh -N -L {}:127.0.0.1:{} {}",
                          options.request.database.string(), url, address.token_file.string(), address.port,
                          address.port, names.nodename));
        if (options.request.problems.empty()) {
            print("To start searches from there, add --problems FOLDER.");
        }
    }
    flush_output();
}

int run_server(const ServeOptions& options)
{
    server::serve(
        options.request, watch_signals(), [&](const auto& address) { announce_server(options, address); }, remark);
    return signal_status();
}

} // namespace

void add_serve(const Command& root)
{
    const Command command =
        root.subcommand("serve", "Serve a live report, and queue searches from a browser or a script",
                        "lamarck serve --db results.db --problems examples/poisson");
    const auto options = std::make_shared<ServeOptions>();
    server::ServeRequest& request = options->request;
    add_database(command, request.database);
    command.option("--problems", "DIR",
                   "Allow searches on the problem files under this folder (default: no searches can be started)",
                   path_into(request.problems));
    command.option(
        "--port", "N",
        fmt::format("The port on 127.0.0.1; 0 picks a free one (default: {} if it is free)", server::k_default_port),
        [&request](const std::string& text) {
            request.port = static_cast<std::uint16_t>(parse_whole(text, 0, 65535));
        });
    command.option("--token-file", "FILE", "Keep the access token in this file (default: a new token at each start)",
                   path_into(request.token_file));
    command.option("--state-dir", "DIR",
                   "The folder for the queue and its logs (default: the database's name plus -serve)",
                   path_into(request.state_dir));
    add_work_dir(command, request.work_dir);
    add_units(command, request.units);
    command.flag("--json", "Print the address and the path of the token file as one JSON object", options->as_json);
    command.action([options] { return run_server(*options); });
}

} // namespace lamarck::cli
