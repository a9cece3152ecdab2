#pragma once

#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

/// Plain data as bytes, for another process of this very program.
namespace lamarck::evaluator::archive {

/// Specialised for each structure, with `static auto of(auto& value)` that ties its fields: once for both directions.
template <typename Structure>
struct Layout;

class Packer {
public:
    std::string bytes;

    template <typename Field>
    void put(const Field& value)
    {
        if constexpr (std::is_scalar_v<Field>) {
            bytes.resize(bytes.size() + sizeof value);
            std::memcpy(bytes.data() + bytes.size() - sizeof value, &value, sizeof value);
        } else if constexpr (std::is_same_v<Field, std::string>) {
            put(value.size());
            bytes += value;
        } else if constexpr (requires { value.size(); }) {
            put(value.size());
            for (const auto& item : value) {
                put(item);
            }
        } else if constexpr (requires { *value; }) {
            put(static_cast<bool>(value));
            if (value) {
                put(*value);
            }
        } else if constexpr (requires { value.second; }) {
            put(value.first);
            put(value.second);
        } else {
            std::apply([this](const auto&... fields) { (this->put(fields), ...); }, Layout<Field>::of(value));
        }
    }
};

/// Throws std::out_of_range if the bytes end too soon.
class Unpacker {
public:
    explicit Unpacker(std::string_view bytes) : m_bytes(bytes) {}

    template <typename Field>
    Field next()
    {
        Field value{};
        take(value);
        return value;
    }

private:
    template <typename Field>
    void take(Field& value)
    {
        if constexpr (std::is_scalar_v<Field>) {
            std::memcpy(&value, cut(sizeof value).data(), sizeof value);
        } else {
            std::apply([this](auto&... fields) { (this->take(fields), ...); }, Layout<Field>::of(value));
        }
    }

    void take(std::string& text) { text = cut(next<std::size_t>()); }

    template <typename Item>
    void take(std::vector<Item>& items)
    {
        for (auto count = next<std::size_t>(); count > 0; --count) {
            items.push_back(next<Item>());
        }
    }

    template <typename Item, typename Order>
    void take(std::set<Item, Order>& items)
    {
        for (auto count = next<std::size_t>(); count > 0; --count) {
            items.insert(items.end(), next<Item>());
        }
    }

    template <typename Key, typename Item, typename Order>
    void take(std::map<Key, Item, Order>& items)
    {
        for (auto count = next<std::size_t>(); count > 0; --count) {
            take(items[next<Key>()]);
        }
    }

    template <typename Item>
    void take(std::optional<Item>& item)
    {
        if (next<bool>()) {
            item = next<Item>();
        }
    }

    template <typename Item>
    void take(std::shared_ptr<const Item>& item)
    {
        if (next<bool>()) {
            item = std::make_shared<const Item>(next<Item>());
        }
    }

    std::string_view cut(std::size_t size)
    {
        const std::string_view front = m_bytes.substr(0, size);
        m_bytes = m_bytes.substr(size);
        return front;
    }

    std::string_view m_bytes;
};

} // namespace lamarck::evaluator::archive
