#include "problems/exastencils/layers.hpp"

#include "support/error.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::problems {
namespace fs = std::filesystem;
namespace {

constexpr int k_max_variable_depth = 16;
constexpr std::size_t k_longest_path = 4096;

std::vector<std::string_view> imports_of(const SourceText& source)
{
    static const support::Pattern k_import(R"(\bimport\s+["']([^"'\n]+)["'])");
    return source.find_all(k_import);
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
            m_named[std::string(key)].push_back(file);
        }
    }
}

void Layers::add(const fs::path& file)
{
    std::error_code error;
    const fs::path real = fs::canonical(file, error);
    if (error || copy_name(real)) {
        return;
    }
    // The imports of a link start where the link is.
    const fs::path folder = m_import_folders.emplace_back(fs::canonical(file.parent_path()));
    const std::vector<std::string_view> found = imports_of(m_sources.emplace_back(real));
    for (const std::string& imported : std::vector<std::string>(found.begin(), found.end())) {
        add(folder / imported);
    }
}

std::optional<std::string> Layers::copy_name(const fs::path& file) const
{
    std::error_code ignored;
    const fs::path real = fs::canonical(file, ignored);
    const auto found = std::find_if(m_sources.begin(), m_sources.end(),
                                    [&](const SourceText& source) { return source.file() == real; });
    return found == m_sources.end()
               ? std::nullopt
               : std::optional(fmt::format("{}/{}", found - m_sources.begin(), real.filename().native()));
}

std::optional<Layers::Setting> Layers::setting(std::string_view key) const
{
    std::optional<Setting> last;
    for (const SourceText& source : m_sources) {
        for (const std::string_view found : source.assignments_to(key)) {
            const Value value = literal_value(found);
            last = Setting{source.place_of(found), !last || last->value == value ? value : Value()};
        }
    }
    return last;
}

std::optional<Layers::Copies> Layers::copies_with(const Assignment& values) const
{
    static const support::Pattern k_window(R"(^\h*(show(?:Mapped)?Image\w*\h*\(.*\))\s*?$)");
    const std::string folder = "layers/";
    Copies copies;
    bool is_changed = false;
    for (const SourceText& source : m_sources) {
        std::vector<SourceText::Edit> edits = source.edits_for(values);
        for (const std::string_view call : source.find_all(k_window)) {
            edits.push_back({call, ""});
        }
        is_changed = is_changed || !edits.empty();
        for (const std::string_view imported : imports_of(source)) {
            if (const auto name = copy_name(m_import_folders[&source - m_sources.data()] / imported)) {
                edits.push_back({imported, "../" + *name});
            }
        }
        copies.files.emplace_back(folder + copy_name(source.file()).value_or(""), source.with(std::move(edits)));
    }
    for (const auto& [key, files] : m_named) {
        KnowledgeFile::Entry& entry = copies.settings.emplace_back(KnowledgeFile::Entry{key, {}, files.size() > 1});
        for (const fs::path& file : files) {
            entry.values.emplace_back(folder + copy_name(file).value_or(""));
        }
    }
    return is_changed ? std::optional(std::move(copies)) : std::nullopt;
}

bool Layers::generates_solver() const
{
    return mentions(R"(\bgenerate\s+solver\b)");
}

std::optional<std::string> Layers::find(const std::string& pattern) const
{
    const support::Pattern compiled(pattern);
    for (const SourceText& source : m_sources) {
        if (const auto found = source.find_all(compiled); !found.empty()) {
            return std::string(found.front());
        }
    }
    return std::nullopt;
}

KnowledgeFile read_settings(const fs::path& file)
{
    static const support::Pattern k_layer_ending(R"(^\.exa[1-4]$)");
    if (k_layer_ending.matches(file.extension().native()).empty()) {
        return KnowledgeFile::read(file);
    }
    KnowledgeFile settings = KnowledgeFile::parse("", file);
    settings.set("basePathPrefix", Value(fs::absolute(file).parent_path().native()));
    for (const std::string_view key : k_layer_keys) {
        const fs::path layer = fs::path(file).replace_extension(fmt::format("exa{}", key[1]));
        if (std::error_code ignored; layer == file || fs::is_regular_file(layer, ignored)) {
            settings.set(key, Value(layer.filename().native()));
        }
    }
    return settings;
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
