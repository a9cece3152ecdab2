#pragma once

#include "service/serve/http.hpp"
#include "service/serve/queue.hpp"
#include "service/serve/site.hpp"

namespace lamarck::service::serve {

/// The page and the routes of docs/serve.md, behind the token. Site and queue must outlive the handlers.
Handlers make_handlers(const Site& site, Queue& queue, const std::string& token);

} // namespace lamarck::service::serve
