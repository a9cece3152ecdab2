#pragma once

#include "problems/exastencils/knowledge_file.hpp"
#include "problems/exastencils/source_text.hpp"

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lamarck::problems {

constexpr std::array<std::string_view, 4> k_layer_keys{"l1file", "l2file", "l3file", "l4file"};

/// The ExaSlang files that describe a problem. An assignment in them silently overrides the knowledge file.
class Layers {
public:
    struct Setting {
        std::string place; ///< File and line.
        Value value;       ///< None unless every assignment gives the same literal.
    };

    /// Copies of all files that import each other, with relative names.
    struct Copies {
        std::vector<std::pair<std::string, std::string>> files; ///< Names and contents.
        std::vector<KnowledgeFile::Entry> settings;             ///< `l1file` to `l4file` for them.
    };

    Layers() = default;

    /// Reads the files that `settings` names below `base`, and what they import. Throws InputError if one is missing.
    /// Where their names hold variables of the other two files, pass what with_variables() gives.
    Layers(const KnowledgeFile& settings, const std::filesystem::path& base);

    const std::vector<SourceText>& sources() const { return m_sources; }

    /// The last assignment to `key`.
    std::optional<Setting> setting(std::string_view key) const;

    /// With these values in place of those that the files set, and without the calls that open a window and wait
    /// for the user. Nothing if that changes no file.
    std::optional<Copies> copies_with(const Assignment& values) const;

    /// Without `generate solver`, the `solver_*` keys have no effect.
    bool generates_solver() const;

    /// The group of a regular expression's first match outside comments.
    std::optional<std::string> find(const std::string& pattern) const;
    bool mentions(const std::string& pattern) const { return find(pattern).has_value(); }

private:
    void add(const std::filesystem::path& file);

    /// Of its copy, below the folder of all copies. Nothing for a file that was not read.
    std::optional<std::string> copy_name(const std::filesystem::path& file) const;

    std::vector<SourceText> m_sources;
    std::vector<std::filesystem::path> m_import_folders;               ///< One for each source.
    std::map<std::string, std::vector<std::filesystem::path>> m_named; ///< By `l1file` to `l4file`.
};

/// Reads a `.settings` file. A layer file stands for settings that name it, and the other layers of the same name.
/// Throws InputError.
KnowledgeFile read_settings(const std::filesystem::path& file);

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
