#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lamarck::support {
class Json;
class JsonField;
} // namespace lamarck::support

namespace lamarck::problems {

/// The value of an option or of an expression. Texts are interned for the life of the process, which makes a Value
/// two words that copy and compare without allocating: constraints are evaluated millions of times.
class Value {
public:
    enum class Type : std::uint8_t { none, boolean, integer, real, text };

    Value() = default;
    explicit Value(bool value) : m_type(Type::boolean), m_bits(value ? 1 : 0) {}
    explicit Value(int value) : Value(std::int64_t{value}) {}
    explicit Value(std::int64_t value) : m_type(Type::integer), m_bits(value) {}
    explicit Value(double value) : m_type(Type::real), m_bits(std::bit_cast<std::int64_t>(value)) {}
    explicit Value(std::string_view text);
    explicit Value(const char* text) : Value(std::string_view(text)) {}

    /// Throws InputError unless the field is a Boolean, a number or a text.
    static Value from_json(const support::JsonField& field);

    Type type() const { return m_type; }
    bool is_none() const { return m_type == Type::none; }
    bool is_text() const { return m_type == Type::text; }
    bool is_number() const { return m_type == Type::integer || m_type == Type::real; }

    /// For a Boolean or an integer.
    std::int64_t integer() const { return m_bits; }

    /// For a Boolean or a number.
    double real() const { return m_type == Type::real ? std::bit_cast<double>(m_bits) : static_cast<double>(m_bits); }

    /// For a text.
    const std::string& text() const;

    /// As Python's `bool()`.
    bool truth() const { return is_text() ? !text().empty() : real() != 0; }

    /// As it appears in a command: `true`, `4`, `0.5`, bare text; empty for none.
    std::string str() const;
    support::Json json() const;

    /// 4 equals 4.0, but true does not equal 1.
    bool operator==(const Value& other) const
    {
        if (m_type == Type::real || other.m_type == Type::real) {
            return is_number() && other.is_number() && real() == other.real();
        }
        return m_type == other.m_type && m_bits == other.m_bits;
    }

private:
    Type m_type = Type::none;
    std::int64_t m_bits = 0;
};

/// Values by name, in the order in which they were first set.
class Assignment {
public:
    using Entry = std::pair<std::string, Value>;

    Assignment() = default;
    explicit Assignment(std::vector<Entry> entries) : m_entries(std::move(entries)) {}

    /// Reads an object of scalars; null members are left out. Throws InputError.
    static Assignment from_json(const support::JsonField& object);

    /// None if the name is not set.
    Value get(std::string_view name) const;
    void set(std::string_view name, Value value);
    void set_all(const Assignment& other);

    auto begin() const { return m_entries.begin(); }
    auto end() const { return m_entries.end(); }
    bool empty() const { return m_entries.empty(); }

    /// `opt=3 loops=fragments`.
    std::string str() const;
    support::Json json() const;
    bool operator==(const Assignment&) const = default;

private:
    std::vector<Entry> m_entries;
};

} // namespace lamarck::problems
