#include "problems/placement.hpp"

#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace lamarck::problems {
using support::in_quotes;
using support::InputError;

const std::vector<std::string>& policy_names()
{
    static const std::vector<std::string> k_names{"none", "balanced", "scatter", "compact"};
    return k_names;
}

Policy parse_policy(std::string_view text)
{
    const std::vector<std::string>& names = policy_names();
    const auto found = std::find(names.begin(), names.end(), text);
    if (found == names.end()) {
        throw InputError(in_quotes(text) + " is no placement policy; " + support::suggest(text, names));
    }
    return static_cast<Policy>(found - names.begin());
}

HugePages parse_huge_pages(std::string_view text)
{
    if (text == "false" || text == "off" || text == "0") {
        return HugePages::off;
    }
    if (text == "true" || text == "transparent" || text == "1") {
        return HugePages::transparent;
    }
    if (text == "reserved" || text == "2") {
        return HugePages::reserved;
    }
    throw InputError(in_quotes(text) + " is no kind of huge pages; use true, false, off, transparent or reserved");
}

std::optional<std::size_t> parse_count(std::string_view text)
{
    if (text == "all") {
        return std::nullopt;
    }
    const auto count = support::parse_integer(text);
    if (!count || *count < 1) {
        throw InputError(in_quotes(text) + " is no number of cores or threads; give a whole number from 1, or 'all'");
    }
    return static_cast<std::size_t>(*count);
}

std::size_t parse_node_count(std::string_view text)
{
    const auto count = support::parse_integer(text);
    if (!count || *count < 1) {
        throw InputError(in_quotes(text) + " is no number of nodes; give a whole number from 1");
    }
    return static_cast<std::size_t>(*count);
}

const std::vector<std::string>& placement_variables()
{
    static const std::vector<std::string> k_names{"OMP_NUM_THREADS",  "OMP_PLACES",        "OMP_PROC_BIND",
                                                  "OMP_THREAD_LIMIT", "OMP_DYNAMIC",       "KMP_AFFINITY",
                                                  "KMP_HW_SUBSET",    "KMP_PLACE_THREADS", "GOMP_CPU_AFFINITY"};
    return k_names;
}

} // namespace lamarck::problems
