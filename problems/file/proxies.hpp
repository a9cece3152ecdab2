#pragma once

#include "problems/problem.hpp"

/// `"proxy"` lists cheaper values of a fixed option. With each of them, the problem becomes a related one whose results
/// are stored under a name of their own, so that they are never mistaken for the real ones.
namespace lamarck::problems {

/// The aspect that says how many steps a proxy lies below its problem.
constexpr std::string_view k_proxy_aspect = "proxy_level";

struct Proxy {
    std::string setting; ///< `size=small`.
    Definition definition;
};

/// The cheapest first. A variant has only those that are cheaper than itself. Throws InputError.
std::vector<Proxy> proxies_of(const Definition& definition);

/// Nothing if `name` is no proxy's.
std::optional<std::string_view> problem_of_proxy(std::string_view name);

} // namespace lamarck::problems
