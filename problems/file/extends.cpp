// Merges a problem file with those that it extends.

#include "problems/file/problem_file.hpp"
#include "problems/file/rebase.hpp"
#include "problems/file/t1.hpp"
#include "support/files.hpp"
#include "support/formats/json_field.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

namespace lamarck::problems {
namespace fs = std::filesystem;
using support::Json;
using support::JsonField;
namespace {

constexpr std::array<std::string_view, 4> k_option_sections{"parameters", "derived", "fixed", "variants"};

/// `levels` is how deeply objects are merged key by key; below that they are replaced.
void merge(Json& base, const Json& change, std::size_t levels)
{
    const auto* members = change.as<Json::Object>();
    if (levels == 0 || members == nullptr || base.as<Json::Object>() == nullptr) {
        base = change;
        return;
    }
    for (const auto& [key, value] : *members) {
        if (Json* old = base.find(key); old != nullptr && !value.is_null()) {
            merge(*old, value, levels - 1);
        } else if (value.is_null()) {
            base.erase(key);
        } else {
            base.set(key, value);
        }
    }
}

void append(Json& base, const Json& change)
{
    Json::Array all;
    for (const Json* list : std::initializer_list<const Json*>{&base, &change}) {
        for (const JsonField& item : JsonField(*list).one_or_more()) {
            all.push_back(item.json());
        }
    }
    base = std::move(all);
}

void erase_from(Json& document, std::string_view section, std::string_view name)
{
    if (Json* part = document.find(section); part != nullptr && part->as<Json::Object>() != nullptr) {
        part->erase(name);
    }
}

/// A misspelt name would otherwise leave the option in the search without a word.
void refuse_removing_unknown(const Json& base, const JsonField& change, std::string_view section)
{
    std::vector<std::string> names;
    for (const JsonField& option : JsonField(base).members_of(section)) {
        names.push_back(option.key());
    }
    for (const JsonField& option : change.members_of(section)) {
        if (option.json().is_null() && std::find(names.begin(), names.end(), option.key()) == names.end()) {
            option.refuse(fmt::format("null removes {}, but the extended file does not have it under \"{}\"; {}",
                                      support::in_quotes(option.key()), section,
                                      support::suggest(option.key(), names)));
        }
    }
}

/// An option that is defined anew, as a fixed one for example, loses its old role.
void drop_redefined(Json& base, const JsonField& change, const std::set<std::string>& selectors)
{
    for (const std::string_view section : k_option_sections) {
        for (const JsonField& option : change.members_of(section)) {
            if (section == "variants" && selectors.contains(option.key())) {
                continue;
            }
            const bool is_removed = option.json().is_null();
            for (const std::string_view other : k_option_sections) {
                if (other != section && !is_removed) {
                    erase_from(base, other, option.key());
                }
            }
            if ((section == "parameters") == is_removed) {
                erase_from(base, "baseline", option.key());
            }
            if (section == "variants" && !is_removed) {
                erase_from(base, "aspects", option.key());
            } else {
                erase_from(base, "variant", option.key());
            }
        }
    }
}

Json extended(Json base, const JsonField& change, const std::set<std::string>& selectors)
{
    base.erase("name");
    for (const std::string_view section : k_option_sections) {
        refuse_removing_unknown(base, change, section);
    }
    drop_redefined(base, change, selectors);
    for (const JsonField& member : change.members()) {
        const std::string& key = member.key();
        Json* old = base.find(key);
        if (old == nullptr || old->is_null() || member.json().is_null()) {
            base.set(key, member.json());
        } else if (key == "constraints" || key == "check") {
            append(*old, member.json());
        } else {
            merge(*old, member.json(), key == "objective" ? 0 : key == "exastencils" ? 3 : 1);
        }
    }
    base.erase("extends");
    base.set_origin(change.json().origin());
    return base;
}

void refuse_oversized_sections(const JsonField& root)
{
    for (const std::string_view section :
         {"parameters", "derived", "fixed", "baseline", "aspects", "variants", "variant"}) {
        if (root.members_of(section).size() > k_max_options) {
            root.at(section).refuse(fmt::format("more than the limit of {} entries; split the problem", k_max_options));
        }
    }
}

/// The variants' names differ, so the family's name cannot default to theirs.
Json with_family_of_variants(Json document, const fs::path& file)
{
    if (const JsonField root(document); root.find("variants") && !root.find("family")) {
        document.set("family", root.find("name") ? root.at("name").json() : Json(file.stem().string()));
    }
    return document;
}

/// The path with each variant's value in place of its `{name}`: the chosen value, or else the first.
std::string extended_path(const JsonField& root, const Aspects& chosen, std::set<std::string>& selectors)
{
    std::string path = root.at("extends").text();
    for (const JsonField& axis : root.members_of("variants")) {
        const std::string placeholder = "{" + axis.key() + "}";
        if (const std::vector<JsonField> values = axis.one_or_more();
            support::contains(path, placeholder) && !values.empty()) {
            const auto found = chosen.find(axis.key());
            path = support::replace_all(path, placeholder,
                                        found == chosen.end() ? Value::from_json(values.front()).str() : found->second);
            selectors.insert(axis.key());
        }
    }
    return path;
}

Json load(const fs::path& file, std::vector<fs::path> chain, const Aspects& chosen, std::set<std::string>& selectors)
{
    Json document = support::parse_json(support::read_text(file, k_max_problem_bytes), file.string());
    if (is_t1(document)) {
        document = problem_from_t1(document);
    }
    const JsonField root(document);
    refuse_oversized_sections(root);
    const auto extends = root.find("extends");
    if (!extends) {
        return with_family_of_variants(std::move(document), file);
    }
    const fs::path parent = file.parent_path() / extended_path(root, chosen, selectors);
    std::error_code error;
    if (!fs::is_regular_file(parent, error)) {
        extends->refuse(fmt::format("{} does not exist; the path starts at this file's folder", parent.string()));
    }
    chain.push_back(file);
    if (std::any_of(chain.begin(), chain.end(), [&](const fs::path& f) { return fs::equivalent(f, parent, error); })) {
        extends->refuse(fmt::format("extending {} leads back to this file, a cycle; remove one \"extends\"",
                                    support::in_quotes(extends->text())));
    }
    if (chain.size() > k_max_extends_depth) {
        extends->refuse(
            fmt::format("more than the limit of {} files extend each other; merge some", k_max_extends_depth));
    }
    Json base = load(parent, std::move(chain), chosen, selectors);
    rebase(base, fs::relative(fs::absolute(parent).parent_path(), fs::absolute(file).parent_path()));
    Json merged = extended(std::move(base), root, selectors);
    refuse_oversized_sections(JsonField(merged));
    return with_family_of_variants(std::move(merged), file);
}

} // namespace

LoadedFile load_file(const fs::path& file, const Aspects& chosen)
{
    std::set<std::string> selectors;
    Json document = load(file, {}, chosen, selectors);
    if (!JsonField(document).find("name")) {
        document.set("name", file.stem().string());
    }
    std::error_code ignored;
    return {{std::move(document), fs::weakly_canonical(fs::absolute(file).parent_path(), ignored) / file.filename()},
            std::move(selectors)};
}

} // namespace lamarck::problems
