#pragma once

#include "support/flag.hpp"

namespace lamarck::cli {

/// From now on SIGINT, SIGTERM and SIGHUP raise this flag, and a second SIGINT ends the process without waiting.
/// SIGHUP stays ignored under nohup. A closed pipe no longer ends the process.
const support::Flag& watch_signals();

/// 128 plus the signal, as shells report it; 0 if none came.
int signal_status();

/// For a search that was interrupted: the same, with `lamarck stop` counting as SIGTERM.
int interruption_status();

} // namespace lamarck::cli
