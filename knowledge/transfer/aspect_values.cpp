#include "knowledge/transfer/aspect_values.hpp"

#include "problems/file/proxies.hpp"
#include "support/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace lamarck::knowledge {

VariantGrid grid_of(std::span<const Aspects> problems)
{
    VariantGrid grid;
    std::set<std::pair<std::string, std::string>> seen;
    for (const Aspects& aspects : problems) {
        for (const auto& [name, value] : aspects) {
            if (name != "platform" && name != problems::k_proxy_aspect && seen.emplace(name, value).second) {
                grid[name].push_back(value);
            }
        }
    }
    for (auto& [name, values] : grid) {
        if (as_numbers(values)) {
            const auto number = [](const std::string& text) { return support::parse_real(text); };
            std::ranges::stable_sort(values, {}, number);
            const auto are_equal = [&](const std::string& a, const std::string& b) { return number(a) == number(b); };
            values.erase(std::unique(values.begin(), values.end(), are_equal), values.end());
        }
    }
    return grid;
}

std::optional<std::vector<double>> as_numbers(const std::vector<std::string>& values)
{
    std::vector<double> numbers;
    for (const std::string& value : values) {
        const auto number = support::parse_real(value);
        if (!number || !std::isfinite(*number)) {
            return std::nullopt;
        }
        numbers.push_back(*number);
    }
    return numbers;
}

} // namespace lamarck::knowledge
