#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>

namespace lamarck::tools::anomalies::traces {

/// A value for each name, found without copying the name. References to values stay valid.
template <typename Value>
class ByName {
public:
    ByName() = default;
    ByName(const ByName&) = delete;
    ByName& operator=(const ByName&) = delete;

    /// Null for an unknown name.
    Value* find(std::string_view name)
    {
        const auto found = m_values.find(name);
        return found == m_values.end() ? nullptr : &found->second;
    }

    /// Calls `make` for an unknown name.
    template <typename Make>
    Value& find_or(std::string_view name, const Make& make)
    {
        if (Value* known = find(name)) {
            return *known;
        }
        Value made = make();
        return m_values.emplace(m_names.emplace_back(name), std::move(made)).first->second;
    }

    void set(std::string_view name, const Value& value)
    {
        find_or(name, [&] { return value; }) = value;
    }

private:
    std::deque<std::string> m_names;
    std::unordered_map<std::string_view, Value> m_values;
};

} // namespace lamarck::tools::anomalies::traces
