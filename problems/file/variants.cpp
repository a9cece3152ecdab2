#include "problems/file/variants.hpp"

#include "problems/file/proxies.hpp"
#include "support/error.hpp"
#include "support/formats/json_field.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include <fmt/core.h>

namespace lamarck::problems {
namespace fs = std::filesystem;
using support::in_quotes;
using support::Json;
using support::JsonField;
namespace {

/// An aspect under `"variants"`.
struct VariantAxis {
    std::string name;
    std::vector<Value> values; ///< The cheapest first.
    bool is_chosen_by_file = false;
};

/// The value that `text` spells, if that has the kind of `example`; otherwise the text.
Value value_like(Value example, const std::string& text)
{
    if (example.type() == Value::Type::boolean && (text == "true" || text == "false")) {
        return Value(text == "true");
    }
    if (const auto whole = support::parse_integer(text); whole && example.type() == Value::Type::integer) {
        return Value(*whole);
    }
    const auto real = support::parse_real(text);
    if (!real || !example.is_number() || !std::isfinite(*real)) {
        return Value(text);
    }
    constexpr double k_largest_whole = 1e15;
    const bool is_whole =
        example.type() == Value::Type::integer && *real == std::round(*real) && std::abs(*real) < k_largest_whole;
    return is_whole ? Value(static_cast<std::int64_t>(*real)) : Value(*real);
}

bool are_numbers(const std::vector<Value>& values)
{
    return std::all_of(values.begin(), values.end(), [](Value value) { return value.is_number(); });
}

VariantAxis read_axis(const JsonField& root, const JsonField& field, bool is_selector)
{
    for (const std::string_view section : {"parameters", "derived", "fixed", "aspects"}) {
        if (const auto other = root.find(section); !is_selector && other && other->find(field.key())) {
            field.refuse(fmt::format(R"({} is also under "{}"; remove it there, since a variant sets it)",
                                     in_quotes(field.key()), section));
        }
    }
    VariantAxis axis{field.key()};
    const std::vector<JsonField> items = field.one_or_more();
    if (items.empty() || items.size() > k_max_variants) {
        field.expected(fmt::format("a list of 1 to {} values, such as [256, 1024]", k_max_variants));
    }
    std::set<std::string> spellings;
    for (const JsonField& item : items) {
        const Value value = Value::from_json(item);
        if (std::count(axis.values.begin(), axis.values.end(), value) > 0) {
            item.refuse(fmt::format("{} is listed twice; keep one", in_quotes(value.str())));
        }
        if (!spellings.insert(support::to_lower(value.str())).second) {
            item.refuse(fmt::format("{} would give the same problem name as an earlier value; spell it differently",
                                    in_quotes(value.str())));
        }
        axis.values.push_back(value);
    }
    if (are_numbers(axis.values)) {
        std::stable_sort(axis.values.begin(), axis.values.end(), is_cheaper_number);
    }
    return axis;
}

VariantAxis* find_axis(std::vector<VariantAxis>& axes, const std::string& name)
{
    const auto found = std::find_if(axes.begin(), axes.end(), [&](const VariantAxis& one) { return one.name == name; });
    return found == axes.end() ? nullptr : &*found;
}

std::string unknown_aspect(const std::vector<VariantAxis>& axes, const std::string& name)
{
    std::vector<std::string> names;
    for (const VariantAxis& axis : axes) {
        if (!axis.is_chosen_by_file) {
            names.push_back(axis.name);
        }
    }
    return fmt::format(R"({} is not among the "variants" that are open; {})", in_quotes(name),
                       names.empty() ? "leave it out" : support::suggest(name, names));
}

/// A value that is not listed has the type of those that are.
Value chosen_value(const VariantAxis& axis, const std::string& text, const std::string& place)
{
    std::vector<std::string> listed;
    for (const Value value : axis.values) {
        if (has_aspects({{axis.name, value.str()}}, {{axis.name, text}})) {
            return value;
        }
        listed.push_back(value.str());
    }
    const auto refuse = [&](const std::string& remedy) {
        throw support::InputError(fmt::format("{}: {} cannot be {}; {}", place, axis.name, in_quotes(text), remedy));
    };
    for (const std::string& other : listed) {
        if (support::to_lower(other) == support::to_lower(text)) {
            refuse(fmt::format("did you mean {}?", in_quotes(other)));
        }
    }
    const Value value = value_like(axis.values.front(), text);
    if (value.is_text() && !axis.values.front().is_text()) {
        refuse("give a value of the same kind as " + listed.front());
    }
    return value;
}

std::vector<VariantAxis> read_axes(const LoadedFile& family)
{
    const JsonField root(family.definition.document);
    std::vector<VariantAxis> axes;
    for (const JsonField& field : root.members_of("variants")) {
        axes.push_back(read_axis(root, field, family.selectors.contains(field.key())));
    }
    for (const JsonField& field : root.members_of("variant")) {
        VariantAxis* axis = find_axis(axes, field.key());
        if (axis == nullptr) {
            field.refuse(unknown_aspect(axes, field.key()));
        }
        *axis = {axis->name, {chosen_value(*axis, Value::from_json(field).str(), field.place())}, true};
    }
    return axes;
}

void set_member(Json& document, std::string_view section, const std::string& name, Value value)
{
    if (JsonField(document).members_of(section).empty()) {
        document.set(section, Json::object());
    }
    document.find(section)->set(name, value.json());
}

Definition variant_at(const LoadedFile& loaded, const std::vector<VariantAxis>& axes,
                      const std::vector<std::size_t>& ranks)
{
    Aspects chosen;
    for (std::size_t index = 0; index < axes.size(); ++index) {
        chosen[axes[index].name] = axes[index].values[ranks[index]].str();
    }
    Definition family =
        loaded.selectors.empty() ? loaded.definition : load_file(loaded.definition.file, chosen).definition;
    std::string name = JsonField(family.document).at("name").text();
    family.document.erase("variants");
    family.document.erase("variant");
    for (std::size_t index = 0; index < axes.size(); ++index) {
        const Value value = axes[index].values[ranks[index]];
        for (const std::string_view section : {"variant", "aspects", "fixed"}) {
            if (section != "fixed" || !loaded.selectors.contains(axes[index].name)) {
                set_member(family.document, section, axes[index].name, value);
            }
        }
        name += axes[index].is_chosen_by_file ? "" : "-" + support::to_lower(value.str());
    }
    family.document.set("name", name);
    return family;
}

/// Each combination with its cost, which is the sum of its values' ranks among the listed ones.
using RankedVariants = std::multimap<std::size_t, Definition>;

void add_combinations(const LoadedFile& loaded, const Aspects& choice, RankedVariants& found)
{
    const Definition& family = loaded.definition;
    std::vector<VariantAxis> axes = read_axes(loaded);
    std::size_t chosen_cost = 0;
    for (const auto& [name, text] : choice) {
        VariantAxis* axis = find_axis(axes, name);
        if (axis == nullptr || axis->is_chosen_by_file) {
            throw support::InputError(
                fmt::format("{}: --variant: {}", family.file.string(), unknown_aspect(axes, name)));
        }
        const Value value = chosen_value(*axis, text, family.file.string() + ": --variant");
        const auto is_cheaper = [&](Value other) {
            return value.is_number() && other.is_number() ? is_cheaper_number(other, value) : other != value;
        };
        chosen_cost += std::find_if_not(axis->values.begin(), axis->values.end(), is_cheaper) - axis->values.begin();
        axis->values = {value};
    }
    std::size_t count = 1;
    for (const VariantAxis& axis : axes) {
        if ((count *= axis.values.size()) + found.size() > k_max_variants) {
            JsonField(family.document)
                .at("variants")
                .refuse(fmt::format("more than the limit of {} combinations; list fewer, or choose some with --variant",
                                    k_max_variants));
        }
    }
    for (std::size_t number = 0; number < count; ++number) {
        std::vector<std::size_t> ranks(axes.size());
        std::size_t cost = chosen_cost;
        for (std::size_t index = axes.size(), rest = number; index-- > 0; rest /= axes[index].values.size()) {
            cost += ranks[index] = rest % axes[index].values.size();
        }
        found.emplace(cost, variant_at(loaded, axes, ranks));
    }
}

bool has_variants(const Definition& definition)
{
    const JsonField root(definition.document);
    return !root.members_of("variants").empty() || !root.members_of("variant").empty();
}

} // namespace

bool is_cheaper_number(Value a, Value b)
{
    const auto orders_from_one = [](Value number) {
        return number.real() == 0 ? 0 : std::abs(std::log(std::abs(number.real())));
    };
    return a.is_number() && b.is_number() && orders_from_one(a) < orders_from_one(b);
}

Aspects parse_aspects(std::string_view text)
{
    Aspects aspects;
    const std::string lines = support::replace_all(text, ",", "\n");
    for (const std::string_view part : support::split_lines(lines)) {
        const std::size_t equals = std::min(part.find('='), part.size());
        const std::string_view name = support::trim(part.substr(0, equals));
        const std::string_view value = support::trim(part.substr(std::min(equals + 1, part.size())));
        if (name.empty() || value.empty() || !aspects.emplace(name, value).second) {
            throw support::InputError(fmt::format("the aspects {} have a fault at {}; give each once, as in "
                                                  "dimension=2D,size=4096",
                                                  in_quotes(text), in_quotes(part)));
        }
    }
    return aspects;
}

std::string spell_aspects(const Aspects& aspects)
{
    std::vector<std::string> parts;
    for (const auto& [name, value] : aspects) {
        parts.push_back(fmt::format("{}={}", name, value));
    }
    return support::join(parts, ",");
}

bool has_aspects(const Aspects& aspects, const Aspects& wanted)
{
    return std::all_of(wanted.begin(), wanted.end(), [&](const auto& one) {
        const auto found = aspects.find(one.first);
        const auto number = support::parse_real(one.second);
        return found != aspects.end() &&
               (found->second == one.second || (number && number == support::parse_real(found->second)));
    });
}

std::vector<Definition> load_variants(const fs::path& file, std::span<const Aspects> choices)
{
    const LoadedFile family = load_file(file);
    if (!has_variants(family.definition)) {
        return {family.definition};
    }
    RankedVariants found;
    for (const Aspects& choice :
         choices.empty() ? std::vector<Aspects>(1) : std::vector(choices.begin(), choices.end())) {
        add_combinations(family, choice, found);
    }
    std::vector<Definition> variants;
    std::map<std::string, Aspects> seen;
    for (auto& [cost, definition] : found) {
        const Aspects variant = variant_of(definition);
        const auto [first, is_new] = seen.emplace(JsonField(definition.document).at("name").text(), variant);
        if (is_new) {
            variants.push_back(std::move(definition));
        } else if (first->second != variant) {
            throw support::InputError(
                fmt::format("{}: the variants {} and {} would both be named {}; spell a value differently",
                            file.string(), spell_aspects(first->second), spell_aspects(variant), first->first));
        }
    }
    return variants;
}

Definition load_definition(const fs::path& file, const Aspects& variant)
{
    std::vector<Definition> variants = load_variants(file, std::span(&variant, 1));
    const Aspects first = variant_of(variants.front());
    if (first.empty() && !variant.empty()) {
        throw support::InputError(
            fmt::format(R"({}: has no "variants"; add them, or leave out --variant)", file.string()));
    }
    if (variants.size() > 1) {
        throw support::InputError(fmt::format("{}: stands for {} problems{}; choose one, as with --variant {}, or in a "
                                              "file that extends it and has a \"variant\"",
                                              file.string(), variants.size(),
                                              variant.empty() ? "" : " with " + spell_aspects(variant),
                                              support::shell_quote(spell_aspects(first))));
    }
    return std::move(variants.front());
}

Definition reload_definition(const Definition& stored)
{
    if (std::error_code ignored; !fs::exists(stored.file, ignored)) {
        return stored;
    }
    const LoadedFile family = load_file(stored.file);
    const Aspects earlier = variant_of(stored);
    Aspects choice;
    for (const VariantAxis& axis : read_axes(family)) {
        const auto found = earlier.find(axis.name);
        if (!axis.is_chosen_by_file && found == earlier.end()) {
            return stored;
        }
        if (!axis.is_chosen_by_file) {
            choice.insert(*found);
        }
    }
    Definition now = load_definition(stored.file, choice);
    for (Proxy& proxy : proxies_of(now)) {
        if (JsonField(proxy.definition.document).at("name").text() == JsonField(stored.document).at("name").text()) {
            return std::move(proxy.definition);
        }
    }
    return now;
}

Aspects variant_of(const Definition& definition)
{
    Aspects variant;
    for (const JsonField& member : JsonField(definition.document).members_of("variant")) {
        variant[member.key()] = Value::from_json(member).str();
    }
    return variant;
}

Aspects open_variants_among(const Aspects& aspects, const fs::path& file)
{
    Aspects open;
    for (const VariantAxis& axis : read_axes(load_file(file))) {
        if (const auto found = aspects.find(axis.name); found != aspects.end() && !axis.is_chosen_by_file) {
            open.insert(*found);
        }
    }
    return open;
}

void require_plain_choice(const Aspects& choice, const fs::path& file)
{
    for (const VariantAxis& axis : read_axes(load_file(file))) {
        std::vector<std::string> listed(axis.values.size());
        std::transform(axis.values.begin(), axis.values.end(), listed.begin(), std::mem_fn(&Value::str));
        const auto found = choice.find(axis.name);
        if (found != choice.end() && !support::parse_real(found->second) && !support::is_among(found->second, listed)) {
            throw support::InputError(fmt::format("{}: {} cannot be {}; {}", file.string(), axis.name,
                                                  in_quotes(found->second), support::suggest(found->second, listed)));
        }
    }
}

Definition with_aspects(Definition definition, const Aspects& aspects)
{
    for (const auto& [name, text] : aspects) {
        set_member(definition.document, "aspects", name, Value(text));
        for (const std::string_view section : {"fixed", "variant"}) {
            const auto members = JsonField(definition.document).find(section);
            if (const auto old = members ? members->find(name) : std::nullopt) {
                set_member(definition.document, section, name, value_like(Value::from_json(*old), text));
            }
        }
    }
    return definition;
}

} // namespace lamarck::problems
