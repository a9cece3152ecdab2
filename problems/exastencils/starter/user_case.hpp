#pragma once

#include "problems/exastencils/layers.hpp"
#include "problems/exastencils/starter/starter.hpp"

#include <cstdint>

namespace lamarck::problems {

/// A user's ExaStencils files, and the values that the generator would take from them.
class UserCase {
public:
    /// Throws InputError.
    explicit UserCase(const StarterRequest& request);

    const KnowledgeFile& platform() const { return m_platform; }
    const std::filesystem::path& directory() const { return m_directory; }
    const Layers& layers() const { return m_layers; }

    bool has_layer_3() const { return m_settings.find("l3file") != nullptr; }
    std::vector<std::filesystem::path> files() const;

    /// From now on the case has this value, whatever its files say.
    void change(const std::string& key, Value value) { m_changes.set(key, value); }
    const Assignment& changes() const { return m_changes; }

    /// From the layer files, else the knowledge or platform file, else the generator's default, which must be known
    /// here. Throws InputError for a value of the wrong type.
    Value value(std::string_view key) const;
    bool is_on(std::string_view key) const { return value(key).truth(); }

    /// Throws InputError unless the value is a whole number from `least` to `most`.
    std::int64_t number(std::string_view key, std::int64_t least, std::int64_t most) const;

    /// "x", "xy" or "xyz".
    std::string axes() const;

private:
    KnowledgeFile m_knowledge;
    KnowledgeFile m_platform;
    KnowledgeFile m_settings;
    std::filesystem::path m_directory;
    Layers m_layers;
    Assignment m_changes;
};

/// The folder of `file` and all above it, nearest first.
std::vector<std::filesystem::path> folders_above(const std::filesystem::path& file);

} // namespace lamarck::problems
