#include "server/api.hpp"

#include "html/markup.hpp"
#include "problems/file/variants.hpp"
#include "problems/fixing/fixed_file.hpp"
#include "server/access.hpp"
#include "server/assets/assets.hpp"
#include "server/result_routes.hpp"
#include "support/error.hpp"
#include "support/local_time.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

namespace lamarck::server {
using search::SearchOverview;
using support::Json;
namespace {

constexpr std::size_t k_most_log_bytes_served = 64U << 10U;
constexpr std::int64_t k_random_seeds = 1'000'000;

struct Call {
    const Workspace& workspace;
    Queue& queue;
    const Request& request;
    std::int64_t number = 0; ///< The one in the path.
};

using RevisionStates = std::map<results::RevisionKey, Workspace::RevisionState>;

Json served_search(SearchOverview one, const RevisionStates& states)
{
    const auto found = states.find(one.revision.key);
    const Workspace::RevisionState state = found == states.end() ? Workspace::RevisionState() : found->second;
    one.changes = state.changes.value_or(std::vector<std::string>());
    Json json = one.json();
    json.set("unit", state.unit.empty() ? Json() : Json(state.unit));
    return json;
}

const ProblemFolder& problem_folder_of(const Workspace& workspace)
{
    if (!workspace.problems) {
        throw HttpError(403, "this server starts no searches; run it with --problems FOLDER");
    }
    return *workspace.problems;
}

Response get_server(const Call& call)
{
    const auto& folder = call.workspace.problems;
    return json_response(Json::object({{"api", 1},
                                       {"database", std::filesystem::absolute(call.workspace.database).native()},
                                       {"problem_folder", folder ? Json(folder->path().native()) : Json()},
                                       {"strategies", Json::array_of(ga::strategy_names())}}));
}

Response get_problem_files(const Call& call)
{
    const auto& folder = call.workspace.problems;
    const ProblemFolder::Listing listing = folder ? folder->list() : ProblemFolder::Listing();
    Json::Array files;
    Json variants = Json::object();
    for (const auto& [name, choices] : listing.problems) {
        files.emplace_back(name);
        Json::Array spelled;
        std::transform(choices.begin(), choices.end(), std::back_inserter(spelled), problems::spell_aspects);
        variants.set(name, std::move(spelled));
    }
    return json_response(Json::object({{"files", std::move(files)},
                                       {"variants", std::move(variants)},
                                       {"value_files", Json::array_of(listing.value_files)}}));
}

Response get_searches(const Call& call)
{
    Json::Array list;
    const RevisionStates states = call.workspace.revision_states();
    for (const SearchOverview& one : call.workspace.searches()) {
        list.push_back(served_search(one, states));
    }
    return json_response(Json::object({{"searches", std::move(list)}}));
}

Response get_search(const Call& call)
{
    return json_response(served_search(numbered_search(call.workspace, call.number), call.workspace.revision_states()));
}

Response stop_search(const Call& call)
{
    const SearchOverview one = numbered_search(call.workspace, call.number);
    if (one.process) {
        results::WriteLock::ask_to_stop(call.workspace.database);
    }
    return json_response(served_search(one, call.workspace.revision_states()), one.process ? 202 : 200);
}

Response get_queue(const Call& call)
{
    Json::Array list;
    for (const QueueEntry& entry : call.queue.entries()) {
        list.push_back(entry.json());
    }
    return json_response(Json::object({{"entries", std::move(list)}}));
}

/// Refuses a faulty order now, instead of when its turn comes.
void require_runnable(const Workspace& workspace, const Queue& queue, const SearchOrder& order)
{
    const ProblemFolder& folder = problem_folder_of(workspace);
    if (order.until && *order.until <= std::time(nullptr)) {
        throw HttpError(400,
                        fmt::format("until: {} is past; give a later time", support::format_local_time(*order.until)));
    }
    if (!order.resumes) {
        // All orders share the file of their values.
        static std::mutex checking;
        const std::lock_guard lock(checking);
        const std::filesystem::path file = folder.resolve(order.problem);
        for (const problems::Aspects& choice : order.variants) {
            problems::require_plain_choice(choice, file);
        }
        for (problems::Definition& variant : problems::load_variants(file, order.variants)) {
            const auto problem = problems::read_problem(std::move(variant));
            problems::read_procedure(problem);
            if (order.fix) {
                problems::read_fixed_file(queue.file_of(*order.fix, folder, "of-the-order"), problem.space,
                                          problems::FixedUse::fix);
            }
            if (order.start) {
                problems::read_fixed_file(queue.file_of(*order.start, folder, "of-the-order"), problem.space,
                                          problems::FixedUse::start);
            }
        }
        return;
    }
    const results::Search search = numbered_search(workspace, *order.resumes).search;
    if (search.kind != results::SearchKind::tune) {
        throw HttpError(400,
                        fmt::format("search {} was not started by `tune`, so it cannot be resumed", *order.resumes));
    }
    folder.resolve(search.definition.file.lexically_relative(folder.path()));
}

Response add_entry(const Call& call)
{
    Json body = support::parse_json(call.request.body, "the request");
    const bool goes_first = support::JsonField(body).boolean_or("first", false);
    body.erase("first");
    SearchOrder order = SearchOrder::from_json(support::JsonField(body));
    require_runnable(call.workspace, call.queue, order);
    if (!order.resumes && !order.seed) {
        order.seed = std::chrono::steady_clock::now().time_since_epoch().count() % k_random_seeds;
    }
    const QueueEntry entry = call.queue.add(order, goes_first);
    Response response = json_response(entry.json(), 201);
    response.headers.emplace_back("Location", fmt::format("/api/v1/queue/{}", entry.number));
    return response;
}

Response get_entry(const Call& call)
{
    return json_response(call.queue.find(call.number).json());
}

Response stop_entry(const Call& call)
{
    const QueueEntry entry = call.queue.stop(call.number);
    return json_response(entry.json(), entry.is_open() ? 202 : 200);
}

Response get_log(const Call& call)
{
    const std::filesystem::path file = call.queue.log_of(call.queue.find(call.number).number);
    return json_response(Json::object({{"log", end_of_log(file, k_most_log_bytes_served)}}));
}

std::array<support::Asset, 5> live_scripts()
{
    return {html::k_report_js, k_client_js, k_order_form_js, k_variants_js, k_live_js};
}

std::string live_policy()
{
    return html::content_policy(live_scripts()) + "; connect-src 'self'";
}

/// The page holds no data, so it is also sent without a token, to ask for one.
Response live_page(int status)
{
    return {
        status, std::string(k_html_type),
        html::document("lamarck", html::Html::trusted(std::string(k_live_html.text)), live_scripts(), live_policy())};
}

struct Route {
    std::string_view method;
    std::string_view path; ///< `#` stands for a number.
    Response (*handle)(const Call&);
};

template <Response (*answer)(const Workspace&, const Request&)>
Response from_results(const Call& call)
{
    return answer(call.workspace, call.request);
}

constexpr std::array<Route, 17> k_routes{{{"GET", "/", [](const Call& /*call*/) { return live_page(200); }},
                                          {"GET", "/api/v1", get_server},
                                          {"GET", "/api/v1/problem-files", get_problem_files},
                                          {"GET", "/api/v1/searches", get_searches},
                                          {"GET", "/api/v1/searches/#", get_search},
                                          {"POST", "/api/v1/searches/#/stop", stop_search},
                                          {"GET", "/api/v1/best", from_results<get_best>},
                                          {"GET", "/api/v1/report", from_results<get_report>},
                                          {"GET", "/api/v1/files", from_results<get_files>},
                                          {"GET", "/api/v1/families", from_results<get_families>},
                                          {"GET", "/api/v1/recommendation", from_results<get_recommendation>},
                                          {"GET", "/api/v1/dispatch-table", from_results<get_dispatch_table>},
                                          {"GET", "/api/v1/queue", get_queue},
                                          {"POST", "/api/v1/queue", add_entry},
                                          {"GET", "/api/v1/queue/#", get_entry},
                                          {"POST", "/api/v1/queue/#/stop", stop_entry},
                                          {"GET", "/api/v1/queue/#/log", get_log}}};

/// The number in the path, or 0 for a route without one. Nothing if the path is not the route's.
std::optional<std::int64_t> match_route(std::string_view pattern, std::string_view path)
{
    const std::size_t mark = pattern.find('#');
    if (mark == std::string_view::npos) {
        return path == pattern ? std::optional<std::int64_t>(0) : std::nullopt;
    }
    if (path.size() < pattern.size() || !path.starts_with(pattern.substr(0, mark)) ||
        !path.ends_with(pattern.substr(mark + 1))) {
        return std::nullopt;
    }
    return support::parse_integer(path.substr(mark, path.size() - pattern.size() + 1));
}

Response route_request(const Workspace& workspace, Queue& queue, const Request& request)
{
    std::vector<std::string> methods;
    for (const Route& route : k_routes) {
        if (const auto number = match_route(route.path, request.path)) {
            if (route.method == (request.method == "HEAD" ? "GET" : request.method)) {
                return route.handle({workspace, queue, request, *number});
            }
            methods.emplace_back(route.method);
        }
    }
    if (methods.empty()) {
        return error_response(404, "no such route; docs/serve.md lists them");
    }
    Response response = error_response(405, "this route takes " + support::join(methods, " or "));
    response.headers.emplace_back("Allow", support::join(methods, ", "));
    return response;
}

std::optional<Response> authorize_request(const Request& request, const std::string& token)
{
    if (!has_loopback_host(request)) {
        return error_response(403, "the Host must be localhost or 127.0.0.1; come through an ssh tunnel");
    }
    if (!has_own_origin(request)) {
        return error_response(403, "pages of another Origin may not use this server");
    }
    if (has_bearer_token(request, token)) {
        return std::nullopt;
    }
    Response response = request.path == "/" && request.method == "GET"
                            ? live_page(401)
                            : error_response(401, "send the header 'Authorization: Bearer' with the server's token");
    response.headers.emplace_back("WWW-Authenticate", "Bearer");
    return response;
}

} // namespace

Handlers make_handlers(const Workspace& workspace, Queue& queue, const std::string& token)
{
    return {[token](const Request& request) { return authorize_request(request, token); },
            [&workspace, &queue](const Request& request) { return route_request(workspace, queue, request); },
            live_policy() + "; frame-ancestors 'none'"};
}

} // namespace lamarck::server
