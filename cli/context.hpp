#pragma once

#include "service/search/progress.hpp"

namespace lamarck::cli {

/// For a search that a signal interrupts. The listener must outlive it.
service::Audience context_for(service::Listener& listener);

/// The same without a listener.
service::Audience silent_context();

} // namespace lamarck::cli
