#include "server/server.hpp"

#include "server/access.hpp"
#include "server/api.hpp"
#include "server/runner.hpp"
#include "support/error.hpp"

#include <array>

#include <fmt/core.h>

namespace lamarck::server {
namespace fs = std::filesystem;
namespace {

constexpr double k_step_seconds = 0.1;
constexpr double k_retry_seconds = 5;

support::Descriptor open_port(std::optional<std::uint16_t> port)
{
    std::optional<support::Descriptor> listener = listen_on_loopback(port.value_or(k_default_port));
    if (!listener && !port) {
        listener = listen_on_loopback(0);
    }
    if (!listener) {
        throw support::Failure(fmt::format("port {} is taken; choose another with --port, or 0 for any free one",
                                           port.value_or(k_default_port)));
    }
    return std::move(*listener);
}

void work_through_queue(QueueRunner& runner, const support::Flag& interrupt, const QueueRunner::Note& note)
{
    std::string last_error;
    while (!interrupt.is_raised()) {
        try {
            runner.step();
            last_error.clear();
        } catch (const std::exception& error) {
            if (std::exchange(last_error, error.what()) != error.what()) {
                note("The queue is held up, and goes on when this is fixed: " + last_error);
            }
        }
        support::wait_readable(std::array{interrupt.descriptor()},
                               last_error.empty() ? k_step_seconds : k_retry_seconds);
    }
}

} // namespace

void serve(const ServeRequest& request, const support::Flag& interrupt,
           const std::function<void(const Address&)>& on_ready, const std::function<void(const std::string&)>& note)
{
    Workspace workspace;
    workspace.database = request.database;
    workspace.work_dir = request.work_dir;
    workspace.units = request.units;
    if (!request.problems.empty()) {
        workspace.problems.emplace(request.problems);
    }
    // This refuses a foreign database before anything is made beside it.
    workspace.snapshot();
    const fs::path folder = request.state_dir.empty()
                                ? fs::path(fs::weakly_canonical(fs::absolute(request.database)).string() + "-serve")
                                : fs::absolute(request.state_dir);
    require_private_folder(folder);
    if (request.token_file.empty()) {
        require_replaceable_token(folder / "token", request.state_dir.empty());
    }
    Queue queue(folder);
    support::Descriptor listener = open_port(request.port);

    const Address address{port_of(listener), request.token_file.empty() ? folder / "token" : request.token_file};
    if (request.token_file.empty()) {
        // While no server ran, anybody could take the port, and a page that was left open sent them the old token.
        fs::remove(address.token_file);
    }
    QueueRunner runner(workspace, queue, note);
    const HttpServer server(std::move(listener), make_handlers(workspace, queue, load_token(address.token_file)));
    on_ready(address);
    if (!workspace.problems && queue.next()) {
        note("The queue has entries, which wait until the server is started with --problems.");
    }
    work_through_queue(runner, interrupt, note);
}

} // namespace lamarck::server
