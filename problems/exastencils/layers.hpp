#pragma once

#include "problems/exastencils/knowledge_file.hpp"

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lamarck::problems {

constexpr std::array<std::string_view, 4> k_layer_keys{"l1file", "l2file", "l3file", "l4file"};

/// The ExaSlang files that describe a problem. They are not parsed, only scanned for what defeats a search:
/// an assignment in them silently overrides the knowledge file.
class Layers {
public:
    struct Setting {
        std::string place; ///< File and line.
        std::string value;
    };

    /// Reads the files that `settings` names below `base`, and what they import. Throws InputError if one is missing.
    /// Where their names hold variables of the other two files, pass what with_variables() gives.
    Layers(const KnowledgeFile& settings, const std::filesystem::path& base);

    std::vector<std::filesystem::path> files() const;

    /// The last assignment to `key`.
    std::optional<Setting> setting(std::string_view key) const;

    /// Without `generate solver`, the `solver_*` keys have no effect.
    bool generates_solver() const;

    /// True if a regular expression matches anywhere outside comments.
    bool mentions(const std::string& pattern) const;

private:
    struct Source {
        std::filesystem::path file;
        std::string code; ///< Comments are blanked out.
    };

    void add(const std::filesystem::path& file);

    std::vector<Source> m_sources;
};

/// `text` with each `$name$` replaced by that key's value, as the generator does it. Unknown names stay.
std::string expand_variables(std::string_view text, const KnowledgeFile& values);

/// The settings with the keys of the other two files added, since `$name$` may stand for any of them.
KnowledgeFile with_variables(KnowledgeFile settings, const KnowledgeFile& knowledge, const KnowledgeFile& platform);

/// Where the paths of the layer files start for a generator that is run in `directory`.
std::filesystem::path layer_base(const KnowledgeFile& settings, const std::filesystem::path& directory);

/// The folder to which the generator appends `name`: `base`, even for an absolute name, unless there is no prefix.
std::filesystem::path layer_root(const KnowledgeFile& settings, const std::filesystem::path& base,
                                 std::string_view name);

} // namespace lamarck::problems
