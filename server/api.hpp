#pragma once

#include "server/http.hpp"
#include "server/queue.hpp"
#include "server/workspace.hpp"

namespace lamarck::server {

/// The page and the routes of docs/serve.md, behind the token. The workspace and the queue must outlive the handlers.
Handlers make_handlers(const Workspace& workspace, Queue& queue, const std::string& token);

} // namespace lamarck::server
