#pragma once

#include "problems/units.hpp"
#include "support/flag.hpp"

#include <functional>

/// `lamarck serve`: the live report, the JSON API, and the queue of searches.
namespace lamarck::server {

constexpr std::uint16_t k_default_port = 8470;

struct ServeRequest {
    std::filesystem::path database;
    std::filesystem::path work_dir;
    std::filesystem::path problems;    ///< If empty, it starts no searches.
    std::filesystem::path state_dir;   ///< For the queue and the logs; if empty, `DATABASE-serve`.
    std::filesystem::path token_file;  ///< If empty, a file in the state folder that gets a new token at each start.
    std::optional<std::uint16_t> port; ///< By default k_default_port, or any free one if that is taken.
    problems::Units units;
};

struct Address {
    std::uint16_t port = 0;
    std::filesystem::path token_file;
};

/// Serves until `interrupt` is raised. `note` receives the queue's messages. Throws InputError or Failure if the server
/// cannot start.
void serve(const ServeRequest& request, const support::Flag& interrupt,
           const std::function<void(const Address&)>& on_ready, const std::function<void(const std::string&)>& note);

} // namespace lamarck::server
