#pragma once

#include "search/context.hpp"

namespace lamarck::cli {

/// For a search that a signal interrupts. The listener must outlive it.
search::SearchContext context_for(search::Listener& listener);

/// The same without a listener.
search::SearchContext silent_context();

} // namespace lamarck::cli
