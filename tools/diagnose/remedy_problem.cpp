#include "tools/diagnose/remedy_problem.hpp"

#include "support/files.hpp"
#include "support/formats/json_layout.hpp"
#include "support/text.hpp"
#include "tools/diagnose/copy/compilers.hpp"
#include "tools/project/stage_json.hpp"
#include "tools/project/words.hpp"

#include <fmt/core.h>

namespace lamarck::tools::diagnose {
namespace fs = std::filesystem;
using project::section_of;
using support::Json;
namespace {

constexpr const char* k_variables_option = "_variables";

std::string flags_option(std::string_view family)
{
    return fmt::format("_{}_flags", family);
}

void add_parameter(const Switch& one, Json& document)
{
    const Json off = one.choices.front().value.is_text() ? Json("off") : Json(false);
    Json::Array values{off};
    for (const Switch::Choice& choice : one.choices) {
        values.push_back(choice.value.json());
    }
    Json parameter = Json::object({{"values", std::move(values)}});
    if (!one.follows.empty()) {
        parameter.set("when", support::join(one.follows, " or "));
    }
    if (const Json* block = document.find("exastencils"); block != nullptr && !block->is_null()) {
        parameter.set("virtual", true);
    }
    section_of(document, "parameters").set(one.name, std::move(parameter));
    section_of(document, "baseline").set(one.name, off);
}

/// Derives an option from the words that the switches contribute. False if none has any.
template <typename WordsOf>
bool derive_words(const std::string& option, const std::vector<Switch>& switches, const WordsOf& words_of,
                  Json& document)
{
    std::vector<std::string> terms;
    for (const Switch& one : switches) {
        for (const Switch::Choice& choice : one.choices) {
            if (const std::string words = words_of(one, choice); !words.empty()) {
                const std::string test = choice.value.is_text() ? " == " + choice.value.json().dump() : "";
                terms.push_back(fmt::format("({} if {}{} else '')", Json(words + " ").dump(), one.name, test));
            }
        }
    }
    if (!terms.empty()) {
        section_of(document, "derived").set(option, support::join(terms, " + "));
    }
    return !terms.empty();
}

void add_flag_switches(const std::vector<Switch>& switches, const Observation& seen, const fs::path& folder,
                       Json& document)
{
    std::map<std::string, std::string> variables;
    for (const auto& [family, variable] : {std::pair{"gcc", "LAMARCK_GCC_FLAGS"}, {"clang", "LAMARCK_CLANG_FLAGS"}}) {
        const auto flags_of = [name = family](const Switch&, const Switch::Choice& choice) {
            return choice.flags.contains(name) ? choice.flags.at(name) : "";
        };
        if (const std::string option = flags_option(family); derive_words(option, switches, flags_of, document)) {
            variables[variable] = "{" + option + "}";
        }
    }
    for (const std::size_t index : seen.compiling_stages) {
        Json& stage = *stages_of(document).at(index);
        wrap_compilers(stage, folder);
        for (const auto& [name, text] : variables) {
            project::set_stage_variable(stage, name, text);
        }
    }
}

/// The variables go in front of the command. There they override the stage's own, but only while the switch is on.
void add_variable_switches(const std::vector<Switch>& switches, Json& document)
{
    const auto variables_of = [](const Switch&, const Switch::Choice& choice) {
        return support::join(choice.variables, " ");
    };
    if (!derive_words(k_variables_option, switches, variables_of, document)) {
        return;
    }
    Json& stage = *stages_of(document).back();
    if (const Json* line = stage.find("shell"); line != nullptr && !line->is_null()) {
        stage.set("shell", "export PWD {_variables*}; " + *line->as<std::string>());
        return;
    }
    if (const Json* run = stage.find("run"); run == nullptr || run->is_null()) {
        stage.set("run", Json::Array{fmt::format("./{}", problems::k_generated_program)});
    }
    Json::Array& words = *stage.find("run")->as<Json::Array>();
    words.insert(words.begin(), {"env", "{_variables*}"});
}

void add_rewrite_switches(const std::vector<Switch>& switches, Json& document)
{
    const auto name_of = [](const Switch& one, const Switch::Choice&) { return one.is_rewrite ? one.name : ""; };
    if (derive_words("_rewrites", switches, name_of, document)) {
        const Json::Array run{project::as_template(fs::read_symlink("/proc/self/exe").native()),
                              "rewrite",
                              "{problem_dir}",
                              "{_rewrites*}",
                              "--output",
                              k_rewritten_folder};
        Json::Array& stages = *document.find("stages")->as<Json::Array>();
        stages.insert(stages.begin(), Json::object({{"name", "rewrites"}, {"run", run}}));
    }
}

/// A remedy must keep all digits, whatever checks the problem has.
void ensure_output_check(Json& document, Diagnosis& diagnosis)
{
    const auto is_given = [&](std::string_view key) {
        return document.find(key) != nullptr && !document.find(key)->is_null();
    };
    if (!is_given("output") && !is_given("exastencils")) {
        document.set("output", Json::object({{"relative", 0}}));
        diagnosis.notes.emplace_back(
            R"(The problem has no "output", so each remedy must reproduce exactly what the program )"
            "prints and writes, apart from what varies. Add that key to compare something else.");
    }
}

} // namespace

Settings settings_in(const problems::Assignment& options, const std::vector<std::string>& families)
{
    const auto words_of = [&](std::string_view option) {
        const problems::Value value = options.get(option);
        return support::split_words(value.is_none() ? "" : value.str());
    };
    Settings settings;
    for (const std::string& family : families) {
        if (const auto words = words_of(flags_option(family)); !words.empty()) {
            settings.flags[family] = support::join(words, " ");
        }
    }
    for (const std::string& word : words_of(k_variables_option)) {
        settings.variables[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
    }
    return settings;
}

search::SearchRequest write_remedy_problem(const WorkingCopy& copy, const Observation& seen,
                                           const std::vector<Switch>& switches, search::SearchRequest search,
                                           Diagnosis& diagnosis)
{
    Json document = copy.document;
    document.set("name", diagnosis.problem + "-remedies");
    document.set("description", diagnosis.stamp);
    // Only a confirmed gain counts, and remedies that add nothing to it are to go.
    document.erase("deterministic");
    document.erase("family");
    document.set("reduce", true);
    for (const Switch& one : switches) {
        add_parameter(one, document);
    }
    add_flag_switches(switches, seen, copy.folder, document);
    add_variable_switches(switches, document);
    add_rewrite_switches(switches, document);
    ensure_output_check(document, diagnosis);

    search.problem = copy.folder / "problem.json";
    search.fix_files = {copy.folder / "configuration.json"};
    support::write_atomically(search.problem, "// Written by `lamarck diagnose`. `lamarck tune` on it searches the "
                                              "remedies and your own parameters together.\n" +
                                                  support::lay_out(document));
    support::write_atomically(search.fix_files.front(), diagnosis.configuration.json().pretty() + "\n");
    return search;
}

} // namespace lamarck::tools::diagnose
