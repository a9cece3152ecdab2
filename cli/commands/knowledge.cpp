#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/best_result.hpp"
#include "cli/printing/output.hpp"
#include "knowledge/generate/requests.hpp"
#include "problems/file/variants.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::cli {
using knowledge::Certainty;
using support::count_of;
namespace {

using KnowledgeRows = std::vector<std::vector<std::string>>;

struct KnowledgeOptions {
    knowledge::GenerationRequest request;
    results::Selector selector;
    bool as_json = false;
};

std::vector<std::string> claim_row(const knowledge::Claim& claim)
{
    std::string against = claim.far_lower == 0 ? "" : fmt::format(", of little relevance in {}", claim.far_lower);
    against += claim.opposing.empty() ? "" : ", another value in " + support::join(claim.opposing, ", ");
    const std::string certainty = claim.certainty == Certainty::single ? "seen once" : name_of(claim.certainty);
    return {
        claim.certainty == Certainty::doubtful ? "[?]" : fmt::format("[{}]", claim.assignment.rank),
        claim.assignment.name, claim.assignment.value.str(),
        fmt::format("{}: in {} of {}{}", certainty, claim.agreeing.size(), count_of(claim.able, "problem"), against)};
}

void print_aspect_knowledge(const knowledge::AspectKnowledge& known)
{
    const std::string title = known.aspects.empty() ? "The whole family" : knowledge::describe_aspects(known.aspects);
    print(fmt::format("\n{}{} ({}, {})", title, known.aspects.size() > 1 ? " together" : "",
                      count_of(known.problems, "problem"), count_of(known.pairs, "pair")));
    KnowledgeRows rows;
    std::transform(known.claims.begin(), known.claims.end(), std::back_inserter(rows), claim_row);
    print_table(rows, "  ");
    if (rows.empty()) {
        print(known.pairs > 0 ? "  Nothing of its own."
                              : "  Unknown: no two problems differ in just this aspect, or share just this.");
    }
    if (!known.disputed.empty()) {
        print("  Dropped, as pairs disagree about the value: " + support::join(known.disputed, ", "));
    }
}

void print_fixed_output(const knowledge::FixedOutput& fixed)
{
    const bool has_lists = fixed.values != problems::FixedParameters(fixed.values.single_values());
    const std::string count = count_of(fixed.values.size(), has_lists ? "parameter" : "value");
    if (fixed.left && !fixed.values.empty()) {
        print(fmt::format("Configurations: {} with {} {}, of {}", fixed.left->describe(), count,
                          has_lists ? "narrowed" : "fixed", fixed.whole->describe()));
    }
    if (!fixed.file.empty()) {
        const bool reads_back = problems::fixed_format_of(fixed.file) <= problems::FixedFormat::knowledge;
        print(fmt::format("Wrote {} to {}{}.",
                          fixed.lost.empty() ? count
                                             : fmt::format("{} of {}", fixed.values.size() - fixed.lost.size(), count),
                          fixed.file.string(), reads_back ? ", for `lamarck tune --fix` or `--start-from`" : ""));
    }
}

void remark_on_knowledge(const std::vector<std::string>& gaps, const knowledge::FixedOutput& fixed = {})
{
    std::for_each(gaps.begin(), gaps.end(), remark);
    if (!fixed.remark.empty()) {
        remark(fixed.remark);
    }
    if (!fixed.lost.empty()) {
        remark(fmt::format("Warning: {} does not decide {}, since it holds no lists and no virtual parameters. A .json "
                           "file keeps every value.",
                           fixed.file.string(), support::join(fixed.lost, ", ")));
    }
}

int run_knowledge_compare(const KnowledgeOptions& options)
{
    const knowledge::AspectComparison comparison = knowledge::compare_aspects(options.request.sources);
    if (options.as_json) {
        print_json(comparison.json());
    } else {
        KnowledgeRows rows;
        for (const knowledge::Profile& profile : comparison.attribution.profiles) {
            rows.push_back({profile.label, knowledge::describe_aspects(profile.aspects)});
        }
        print_table(rows);
        std::for_each(comparison.attribution.aspects.begin(), comparison.attribution.aspects.end(),
                      print_aspect_knowledge);
    }
    remark_on_knowledge(comparison.gaps);
    return 0;
}

std::string source_in_words(const knowledge::GeneratedKnowledge::Entry& entry)
{
    if (!entry.source || entry.source->empty()) {
        return entry.source ? "the family" : "no aspect";
    }
    std::vector<std::string> parts;
    for (const auto& [name, value] : *entry.source) {
        parts.push_back(name == "platform" ? "the platform" : knowledge::describe_aspects({{name, value}}));
    }
    return support::join(parts, " with ");
}

void print_narrowing(const knowledge::Generation& generation)
{
    const knowledge::FixedOutput& fixed = generation.fixed;
    if (fixed.values.empty()) {
        print("Nothing is fixed: the results do not rule out any value.");
        return;
    }
    print("Safe to fix, or to narrow to:");
    KnowledgeRows rows;
    for (const problems::FixedParameters::Entry& entry : fixed.values) {
        rows.push_back({entry.name, entry.str().substr(support::printable(entry.name).size() + 1)});
    }
    print_table(rows, "  ");
    print(fmt::format("That removes {:.3g} % of the space, and is expected to cost {:.1f} % of the best performance.",
                      std::floor(1000 * fixed.share_removed().value()) / 10, 100 * *generation.expected_cost));
}

void print_generation(const knowledge::Generation& generation)
{
    const knowledge::GeneratedKnowledge& generated = generation.generated;
    print(fmt::format("For {}, from {}:", generation.name, support::join(generated.related, ", ")));
    KnowledgeRows rows;
    for (const knowledge::GeneratedKnowledge::Entry& entry : generated.entries) {
        std::vector<std::string>& row = rows.emplace_back(claim_row(entry.claim));
        row.insert(row.end() - 1, source_in_words(entry));
        if (generation.model == knowledge::GenerationModel::thesis &&
            !generation.fixed.values.has(entry.claim.assignment.name)) {
            row.back() += fmt::format("; needs --classes {}", entry.class_number());
        }
    }
    print_table(rows, "  ");
    if (rows.empty()) {
        print("  No assignment is known to belong to its aspects.");
    }
    for (const problems::Omission& omission : generated.omitted) {
        print(fmt::format("Left out: {}, since {}.", omission.entry.str(), omission.reason));
    }
    if (generation.expected_cost) {
        print_narrowing(generation);
    }
    print_fixed_output(generation.fixed);
    if (generation.next_variant && !generation.next_variant->empty()) {
        print(fmt::format("To learn the most, tune next: {}", problems::spell_aspects(*generation.next_variant)));
    }
}

int run_knowledge_generate(const KnowledgeOptions& options)
{
    const knowledge::Generation generation = knowledge::generate_for(options.request);
    if (options.as_json) {
        print_json(generation.json());
    } else {
        print_generation(generation);
    }
    remark_on_knowledge(generation.generated.gaps, generation.fixed);
    return 0;
}

int run_knowledge_export(const KnowledgeOptions& options)
{
    const knowledge::GenerationRequest& request = options.request;
    const knowledge::ClassExport exported = knowledge::export_classes(request.sources.database, options.selector,
                                                                      request.classes.value_or(1), request.output);
    if (options.as_json) {
        print_json(exported.json());
    } else {
        KnowledgeRows rows;
        for (const analysis::Score& score : exported.relevance.scores) {
            if (exported.fixed.values.has(score.name)) {
                rows.push_back({count_of(score.points, "point"), score.name, score.value.str(),
                                score.is_constant ? "in every working trial" : ""});
            }
        }
        const std::string& name = exported.selection.revision.name;
        print(rows.empty() ? fmt::format("The results of {} show no value that is worth fixing.", name)
                           : fmt::format("What matters most in {}:", name));
        print_table(rows, "  ");
        print_fixed_output(exported.fixed);
    }
    remark_on_knowledge({}, exported.fixed);
    remark_on_selection(exported.selection, search::find_changes(exported.selection));
    return 0;
}

void add_knowledge_sources(const Command& command, knowledge::KnowledgeSources& sources)
{
    command.optional_arguments("RELEVANCE",
                               ".relevance files, each with its aspects, as in FILE:dimension=2D,platform=xeon",
                               [&sources](const std::string& text) { sources.files.push_back(text); });
    command.option("--aspect-names", "NAME,...",
                   "Take these aspects from the file names, as in 2D_const_xeon.relevance",
                   [&sources](const std::string& text) {
                       sources.aspect_names = support::split_words(support::replace_all(text, ",", " "));
                   });
    command.option("--db", "FILE", "The results database (default without .relevance files: lamarck.db)",
                   path_into(sources.database));
    command.option("--family", "NAME", "The family to use, if the database holds several", text_into(sources.family));
}

void add_fixed_output(const Command& command, knowledge::GenerationRequest& request, const std::string& classes)
{
    command.option("--classes", "K", classes, [&request](const std::string& text) {
        request.classes = static_cast<int>(parse_whole(text, 1, analysis::k_most_classes));
    });
    command.option("--output", "FILE",
                   "The file to write: .json (keeps all information), .knowledge, .sh, .cmake or .h",
                   path_into(request.output.file));
    command.option("--into", "FILE", "Write the values into a copy of this .knowledge file, keeping its comments",
                   path_into(request.output.base));
    command.option("--prefix", "TEXT", "Prefix for each name in .sh, .cmake and .h files",
                   text_into(request.output.prefix));
}

void add_knowledge_action(const Command& command, const std::shared_ptr<KnowledgeOptions>& options,
                          int (*run)(const KnowledgeOptions&))
{
    add_json(command, options->as_json);
    command.action([options, run] {
        knowledge::KnowledgeSources& sources = options->request.sources;
        if (sources.database.empty() && sources.files.empty()) {
            sources.database = "lamarck.db";
        }
        return run(*options);
    });
}

void add_knowledge_compare(const Command& parent)
{
    const Command command =
        parent.subcommand("compare", "Show which good parameter values go with which aspect, such as dimension=3D",
                          "lamarck knowledge compare --db results.db\n"
                          "  lamarck knowledge compare a.relevance:dimension=2D b.relevance:dimension=3D");
    const auto options = std::make_shared<KnowledgeOptions>();
    add_knowledge_sources(command, options->request.sources);
    add_knowledge_action(command, options, run_knowledge_compare);
}

void add_knowledge_generate(const Command& parent)
{
    const Command command =
        parent.subcommand("generate", "Predict good parameter values for an untuned problem from its aspects",
                          "lamarck knowledge generate 3d-var.json --db results.db --output fixed.json");
    const auto options = std::make_shared<KnowledgeOptions>();
    knowledge::GenerationRequest& request = options->request;
    command.optional_argument("PROBLEM", "The problem file; optional with --aspects",
                              [&request](const std::string& text) {
                                  if (text.ends_with(".relevance") || support::contains(text, ".relevance:")) {
                                      request.sources.files.push_back(text);
                                  } else {
                                      path_into(request.problem)(text);
                                  }
                              });
    add_variant(command, request.variant);
    add_knowledge_sources(command, request.sources);
    command.option("--model", "NAME", "family: the model that recommend uses (default); thesis: the published rules",
                   choice_into(request.model, knowledge::generation_model_names()));
    command.options("--aspects", "NAME=VALUE,...",
                    "Use these aspects instead of the problem's; part of a platform's name is enough",
                    [&request](const std::string& text) {
                        for (const auto& [name, value] : problems::parse_aspects(text)) {
                            request.aspects[name] = value;
                        }
                    });
    add_fixed_output(command, request,
                     "With the rules of the thesis, write ranks 1 to K; 3 includes doubtful values (default: 2)");
    add_knowledge_action(command, options, run_knowledge_generate);
}

void add_knowledge_export(const Command& parent)
{
    const Command command =
        parent.subcommand("export", "Write the best values of the most relevant parameters to a file for tune --fix",
                          "lamarck knowledge export --db results.db --classes 1 --output fixed.json");
    const auto options = std::make_shared<KnowledgeOptions>();
    add_database(command, options->request.sources.database);
    add_selector(command, options->selector);
    add_fixed_output(command, options->request,
                     "Write the values of the top K of the three relevance classes (default: 1)");
    add_knowledge_action(command, options, run_knowledge_export);
}

} // namespace

void add_knowledge(const Command& root)
{
    const Command command = root.subcommand(
        "knowledge", "Find parameter values that carry over between related problems, and write them for tune --fix",
        "lamarck knowledge generate 3d-var.json --db results.db --output fixed.json\n"
        "  lamarck tune 3d-var.json --db results.db --fix fixed.json");
    add_knowledge_compare(command);
    add_knowledge_generate(command);
    add_knowledge_export(command);
    add_knowledge_dispatch(command);
    command.action([]() -> int {
        throw support::InputError(
            "name what to do: compare, generate, export or dispatch.\nSee `lamarck knowledge --help`.");
    });
}

} // namespace lamarck::cli
