#pragma once

#include "problems/values/value.hpp"

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace lamarck::problems {

constexpr std::uint64_t k_max_knowledge_bytes = 1U << 20U; ///< With all imports together.
constexpr std::size_t k_max_knowledge_imports = 100;
constexpr std::size_t k_max_knowledge_keys = 5000;

/// The content of an ExaStencils `.knowledge`, `.settings` or `.platform` file, with its imports resolved and the
/// last value of each key kept.
class KnowledgeFile {
public:
    struct Entry {
        std::string name;
        std::vector<Value> values; ///< Exactly one, unless it is a list.
        bool is_list = false;
        bool appends = false; ///< Only `+=` was seen, so the generator's default stays in front.
    };

    /// Throws InputError that names file, line and remedy.
    static KnowledgeFile read(const std::filesystem::path& file);

    /// As read(), for text that belongs to `file`.
    static KnowledgeFile parse(std::string_view text, const std::filesystem::path& file);

    const std::vector<Entry>& entries() const { return m_entries; }

    /// The files that were read, imports included.
    const std::vector<std::filesystem::path>& sources() const { return m_sources; }
    const Entry* find(std::string_view name) const;

    /// None for a missing key or a list.
    Value get(std::string_view name) const;
    Assignment scalars() const;

    /// A whole real that replaces an integer stays an integer, since the generator refuses `2.0` for one.
    void set(std::string_view name, Value value);
    void set(Entry entry);
    void erase(std::string_view name);

    /// In the generator's grammar. Throws InputError for a value that the grammar cannot hold.
    std::string text() const;

private:
    friend class KnowledgeParser;

    std::vector<Entry> m_entries;
    std::vector<std::filesystem::path> m_sources;
};

} // namespace lamarck::problems
