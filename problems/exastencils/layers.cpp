#include "problems/exastencils/layers.hpp"

#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::problems {
namespace fs = std::filesystem;
namespace {

constexpr std::uint64_t k_max_layer_bytes = 16U << 20U;
constexpr int k_max_variable_depth = 16;
constexpr std::size_t k_longest_path = 4096;

/// Keeps the line feeds, so that positions still give line numbers.
std::string without_comments(std::string code)
{
    static const support::Pattern k_comment_or_string(R"(//[^\n]*|/\*[\s\S]*?\*/|"[^"\n]*"|'[^'\n]*')");
    for (const std::string_view found : k_comment_or_string.find_all(code)) {
        if (found.starts_with('/')) {
            const auto start = code.begin() + (found.data() - code.data());
            std::replace_if(
                start, start + static_cast<std::ptrdiff_t>(found.size()), [](char c) { return c != '\n'; }, ' ');
        }
    }
    return code;
}

} // namespace

Layers::Layers(const KnowledgeFile& settings, const fs::path& base)
{
    for (const std::string_view key : k_layer_keys) {
        const KnowledgeFile::Entry* entry = settings.find(key);
        for (const Value name : entry != nullptr ? entry->values : std::vector<Value>()) {
            const std::string expanded = expand_variables(name.str(), settings);
            const fs::path file = layer_root(settings, base, expanded).string() + "/" + expanded;
            if (std::error_code ignored; !fs::is_regular_file(file, ignored)) {
                throw support::InputError(fmt::format(
                    "{}: {} = {} leads to {}, which does not exist; basePathPrefix starts at the folder in which you "
                    "run the generator, so name that folder as the \"directory\"",
                    settings.sources().front().string(), key, support::in_quotes(name.str()),
                    file.lexically_normal().string()));
            }
            add(file);
        }
    }
}

void Layers::add(const fs::path& file)
{
    static const support::Pattern k_import(R"(\bimport\s+["']([^"'\n]+)["'])");
    std::error_code error;
    const fs::path real = fs::canonical(file, error);
    if (error || std::any_of(m_sources.begin(), m_sources.end(), [&](const Source& s) { return s.file == real; })) {
        return;
    }
    const std::string code =
        without_comments(support::with_plain_line_ends(support::read_file(real, k_max_layer_bytes)));
    m_sources.push_back({real, code});
    for (const std::string_view imported : k_import.find_all(code)) {
        add(real.parent_path() / imported);
    }
}

std::vector<fs::path> Layers::files() const
{
    std::vector<fs::path> files;
    files.reserve(m_sources.size());
    for (const Source& source : m_sources) {
        files.push_back(source.file);
    }
    return files;
}

std::optional<Layers::Setting> Layers::setting(std::string_view key) const
{
    // Strings match without the group, so that a message like "minLevel = " is passed over.
    const support::Pattern assignment(
        fmt::format(R"("[^"\n]*"|'[^'\n]*'|(?<![\w.])\Q{}\E\s*=(?!=)\s*([^\s,}}]+))", key));
    std::optional<Setting> last;
    for (const Source& source : m_sources) {
        if (const auto found = assignment.find_all(source.code); !found.empty()) {
            const auto line = 1 + std::count(source.code.data(), found.back().data(), '\n');
            last = Setting{fmt::format("{}:{}", source.file.string(), line), std::string(found.back())};
        }
    }
    return last;
}

bool Layers::generates_solver() const
{
    return mentions(R"(\bgenerate\s+solver\b)");
}

bool Layers::mentions(const std::string& pattern) const
{
    const support::Pattern compiled(pattern);
    return std::any_of(m_sources.begin(), m_sources.end(),
                       [&](const Source& source) { return !compiled.find_all(source.code).empty(); });
}

std::string expand_variables(std::string_view text, const KnowledgeFile& values)
{
    static const support::Pattern k_variable(R"(\$(\w+)\$)");
    std::string result(text);
    // A value may hold variables itself. The bounds end a definition that mentions itself.
    std::string before;
    for (int depth = 0; depth < k_max_variable_depth && result != before; ++depth) {
        before = result;
        for (const std::string_view name : k_variable.find_all(before)) {
            if (const Value value = values.get(name); !value.is_none() && result.size() < k_longest_path) {
                result = support::replace_all(result, fmt::format("${}$", name), value.str());
            }
        }
    }
    return result;
}

KnowledgeFile with_variables(KnowledgeFile settings, const KnowledgeFile& knowledge, const KnowledgeFile& platform)
{
    for (const KnowledgeFile* file : {&knowledge, &platform}) {
        for (const auto& [name, value] : file->scalars()) {
            // In those files the generator would ignore a key that says where the layers are.
            const bool is_path =
                name == "basePathPrefix" || std::count(k_layer_keys.begin(), k_layer_keys.end(), name) > 0;
            if (!is_path && settings.find(name) == nullptr) {
                settings.set(name, value);
            }
        }
    }
    return settings;
}

fs::path layer_base(const KnowledgeFile& settings, const fs::path& directory)
{
    return directory / expand_variables(settings.get("basePathPrefix").str(), settings);
}

fs::path layer_root(const KnowledgeFile& settings, const fs::path& base, std::string_view name)
{
    return name.starts_with('/') && settings.get("basePathPrefix").str().empty() ? "/" : base;
}

} // namespace lamarck::problems
