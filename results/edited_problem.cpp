#include "results/edited_problem.hpp"

#include "problems/file/variants.hpp"
#include "problems/fixing/fixed_parameters.hpp"
#include "support/error.hpp"
#include "support/formats/json_field.hpp"

#include <fmt/core.h>

namespace lamarck::results {
using support::Json;
using support::JsonField;
namespace {

bool is_valid(const problems::Definition& definition)
{
    try {
        problems::read_problem(definition);
        return true;
    } catch (const support::InputError&) {
        return false;
    }
}

/// Makes the change only if the definition stays valid. It does not if the change names an option that is new.
template <typename Change>
bool try_change(problems::Definition& definition, Change change)
{
    problems::Definition changed = definition;
    change(changed.document);
    const bool is_taken = is_valid(changed);
    if (is_taken) {
        definition = std::move(changed);
    }
    return is_taken;
}

std::optional<Json> edited_document(const Selection& selection)
{
    const problems::Definition& stored = selection.problem.definition;
    try {
        Json now = problems::reload_definition(stored).document;
        const bool is_edit =
            JsonField(now).text_or("name", "") == selection.revision.name && now.dump() != stored.document.dump();
        return is_edit ? std::optional(std::move(now)) : std::nullopt;
    } catch (const support::InputError&) {
        return std::nullopt;
    }
}

/// What the edited constraints may name beside the stored parameters. A new parameter gets its baseline's value, or
/// else its first.
void add_named_options(const JsonField& edited, const problems::Space& stored, problems::Definition& definition)
{
    const auto add = [&](std::string_view section, const std::string& name, const Json& value) {
        return stored.find_parameter(name) || try_change(definition, [&](Json& document) {
                   if (!JsonField(document).find(section)) {
                       document.set(section, Json::object());
                   }
                   document.find(section)->set(name, value);
               });
    };
    const auto baseline = edited.find("baseline");
    for (const JsonField& parameter : edited.members_of("parameters")) {
        const auto* values = parameter.json().as<Json::Array>();
        if (const auto value = baseline ? baseline->find(parameter.key()) : std::nullopt) {
            add("fixed", parameter.key(), value->json());
        } else if (values != nullptr && !values->empty()) {
            add("fixed", parameter.key(), values->front());
        }
    }
    for (const JsonField& option : edited.members_of("fixed")) {
        add("fixed", option.key(), option.json());
    }
    // One may be derived from another that follows it.
    std::vector<JsonField> waiting = edited.members_of("derived");
    while (std::erase_if(waiting, [&](const JsonField& one) { return add("derived", one.key(), one.json()); }) > 0) {
    }
}

problems::Definition with_bounds_of(const JsonField& edited, const problems::Problem& stored)
{
    problems::Definition definition = stored.definition;
    // The old baseline may be forbidden, and these keys need one.
    for (const std::string_view key : {"baseline", "reduce", "output"}) {
        definition.document.erase(key);
    }
    definition.document.set("constraints", Json::Array());
    const auto add_constraint = [&](const Json& text) {
        try_change(definition,
                   [&](Json& document) { document.find("constraints")->as<Json::Array>()->push_back(text); });
    };
    for (const JsonField& parameter : edited.members_of("parameters")) {
        if (stored.space.find_parameter(parameter.key())) {
            try_change(definition,
                       [&](Json& document) { document.find("parameters")->set(parameter.key(), parameter.json()); });
        }
    }
    if (!edited.list_of("constraints").empty()) {
        add_named_options(edited, stored.space, definition);
    }
    for (const JsonField& constraint : edited.list_of("constraints")) {
        add_constraint(constraint.json());
    }
    for (const JsonField& option : edited.members_of("fixed")) {
        if (stored.space.find_parameter(option.key())) {
            add_constraint(fmt::format("`{}` == {}", option.key(), option.json().dump()));
        }
    }
    for (const std::string_view key : {"baseline", "reduce", "output"}) {
        if (const Json* value = stored.definition.document.find(key)) {
            try_change(definition, [&](Json& document) { document.set(key, *value); });
        }
    }
    return definition;
}

} // namespace

Selection within_problem_file(Selection selection)
{
    const auto edited = edited_document(selection);
    if (!edited) {
        return selection;
    }
    try {
        selection.problem = problems::read_problem(with_bounds_of(JsonField(*edited), selection.problem));
    } catch (const support::InputError&) {
        // changes_since reports that the file cannot be read.
        return selection;
    }
    try {
        selection.problem.space = problems::narrowed(selection.problem.space, selection.fixed_parameters);
    } catch (const support::InputError&) {
        // The file now forbids a value that was fixed, and with it all that the search has tried.
        selection.fixed_parameters = {};
    }
    return selection;
}

} // namespace lamarck::results
