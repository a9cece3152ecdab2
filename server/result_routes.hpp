#pragma once

#include "server/http_message.hpp"
#include "server/workspace.hpp"

/// The routes that answer from the results. Each throws HttpError or InputError for a faulty request.
namespace lamarck::server {

search::SearchOverview numbered_search(const Workspace& workspace, std::int64_t number);

Response get_best(const Workspace& workspace, const Request& request);
Response get_report(const Workspace& workspace, const Request& request);
Response get_files(const Workspace& workspace, const Request& request);
Response get_families(const Workspace& workspace, const Request& request);
Response get_recommendation(const Workspace& workspace, const Request& request);
Response get_dispatch_table(const Workspace& workspace, const Request& request);

constexpr std::string_view k_html_type = "text/html; charset=utf-8";

} // namespace lamarck::server
