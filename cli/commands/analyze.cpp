#include "analysis/relevance/relevance_file.hpp"
#include "cli/commands/commands.hpp"
#include "cli/findings/json.hpp"
#include "cli/findings/text.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/best_result.hpp"
#include "cli/printing/output.hpp"
#include "cli/process/context.hpp"
#include "results/output_guard/guard.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <limits>

#include <fmt/core.h>

namespace lamarck::cli {
using analysis::Findings;
using support::InputError;
using support::Json;
namespace {

enum class AnalysisFormat : std::uint8_t { text, json, relevance };
const std::vector<std::string> k_analysis_formats{"text", "json", "relevance"};

constexpr std::size_t k_default_verified = 5;
constexpr std::int64_t k_most_verified = 49;

struct AnalyzeOptions {
    std::filesystem::path file;
    std::filesystem::path database;
    results::Selector selector;
    std::optional<AnalysisFormat> format;
    std::filesystem::path output;
    std::optional<int> classes;
    std::uint64_t seed = analysis::k_default_analysis_seed;
    bool as_json = false;
    bool is_published = false;
    bool is_complete = false;
    bool verifies = false;
    std::optional<std::size_t> top;
    search::CompareRequest runs;

    AnalysisFormat printed() const { return format.value_or(as_json ? AnalysisFormat::json : AnalysisFormat::text); }
};

void refuse_contradictions(const AnalyzeOptions& options)
{
    const bool prints_relevance = options.printed() == AnalysisFormat::relevance;
    if (options.as_json && options.printed() != AnalysisFormat::json) {
        throw InputError("--json and --format ask for different things; give one of them");
    }
    if (!options.file.empty() && (options.verifies || options.classes || options.is_published)) {
        throw InputError(options.file.string() + ": a .relevance file holds no trials; for --verify, --classes and "
                                                 "--published, give --db FILE in its place");
    }
    if (options.verifies && prints_relevance) {
        throw InputError(
            "a .relevance file has no place for --verify; write it with --output FILE instead of --format");
    }
    if (!options.verifies && (options.top || options.runs.rounds)) {
        throw InputError("--top and --rounds say how to verify; add --verify");
    }
    if (options.is_published && !prints_relevance && options.output.empty()) {
        throw InputError("--published chooses the score for --format relevance or --output; text and JSON hold both");
    }
}

/// Writes or prints the .relevance file, if one was asked for. Returns true if nothing else is to be printed.
bool deliver_relevance(const AnalyzeOptions& options, const analysis::Relevance& relevance)
{
    const bool is_all = options.printed() == AnalysisFormat::relevance;
    if (relevance.shortage && (is_all || !options.output.empty())) {
        throw support::Failure("too little data for a .relevance file: " + *relevance.shortage);
    }
    if (!options.output.empty()) {
        support::write_atomically(options.output, analysis::relevance_text(relevance));
    } else if (is_all) {
        print_raw(analysis::relevance_text(relevance));
    }
    return is_all;
}

int show_relevance_file(const AnalyzeOptions& options)
{
    const analysis::Relevance relevance = analysis::read_relevance(options.file);
    if (deliver_relevance(options, relevance)) {
        return 0;
    }
    if (options.printed() == AnalysisFormat::json) {
        print_json(Json::object({{"classes", relevance.classes}, {"relevance", scores_json(relevance)}}));
    } else {
        print_relevance(relevance);
    }
    return 0;
}

/// What is read from the database, which must not stay open while configurations run.
struct Analyzed {
    results::Selection selection;
    Findings findings;
    std::optional<problems::Configuration> best;
};

Analyzed analyze_database(const AnalyzeOptions& options)
{
    const results::Snapshot snapshot(options.database);
    Analyzed analyzed{results::select(snapshot.reader(), options.selector), {}};
    analyzed.findings =
        analysis::analyze(analyzed.selection, results::readings_of(snapshot.reader(), analyzed.selection),
                          options.classes.value_or(analysis::k_default_classes), options.seed);
    if (const auto best =
            options.verifies ? results::best_trial(snapshot.reader(), analyzed.selection) : std::nullopt) {
        analyzed.best = results::configuration_of(*best, analyzed.selection.problem);
    }
    return analyzed;
}

std::optional<search::Verification> verify_if_asked(const AnalyzeOptions& options, const Analyzed& analyzed)
{
    if (!analyzed.best || !analyzed.findings.effects) {
        return std::nullopt;
    }
    const problems::Space& space = analyzed.selection.problem.space;
    const auto variants =
        analysis::plan_variants(space, *analyzed.best, analyzed.findings, options.top.value_or(k_default_verified));
    search::CompareRequest runs = options.runs;
    runs.plan.settings.seed = options.seed;
    remark(fmt::format("Verifying {}...", support::count_of(variants.size(), "assignment")));
    return search::verify(analyzed.selection, space.searched(*analyzed.best), variants, runs, silent_context());
}

int run_analyze(const AnalyzeOptions& options)
{
    refuse_contradictions(options);
    results::guard_output({"--output", options.output}, {.databases = {options.database}, .files = {options.file}});
    if (!options.file.empty()) {
        return show_relevance_file(options);
    }
    const Analyzed analyzed = analyze_database(options);
    const Findings& findings = analyzed.findings;
    remark_on_selection(analyzed.selection, search::find_changes(analyzed.selection));
    if (deliver_relevance(options, options.is_published ? findings.published : findings.relevance)) {
        return 0;
    }
    if (options.printed() == AnalysisFormat::json) {
        Json json = findings_json(analyzed.selection, findings);
        const auto verification = verify_if_asked(options, analyzed);
        json.set("verification", verification ? verification_json(*verification) : Json());
        print_json(json);
    } else {
        print_findings(analyzed.selection, findings, options.is_complete);
        if (const auto verification = verify_if_asked(options, analyzed)) {
            print_verification(*verification, analyzed.selection.problem.goal);
        }
    }
    return findings.effects ? 0 : 1;
}

} // namespace

void add_analyze(const Command& root)
{
    const Command command =
        root.subcommand("analyze", "Show which parameters and values affect the result, and by how much",
                        "lamarck analyze --db results.db --verify");
    const auto options = std::make_shared<AnalyzeOptions>();
    command.optional_argument("FILE", "A .relevance file to show instead of analysing a database",
                              path_into(options->file));
    add_database(command, options->database);
    add_selector(command, options->selector);
    command.option("--classes", "K",
                   "Number of relevance classes; each of three heuristics gives 1 to K points (default: 3)",
                   whole_into(options->classes, 1, analysis::k_most_classes));
    command.option("--format", "NAME", "Output format: text, json or relevance (default: text)",
                   choice_into(options->format, k_analysis_formats));
    command.option("--output", "FILE", "Also write the relevance scores to this .relevance file",
                   path_into(options->output));
    command.flag("--published",
                 "In a .relevance file, use the published method's scores without checking them against the effects",
                 options->is_published);
    command.flag("--all", "List the values of all parameters and all interactions, not only the important ones",
                 options->is_complete);
    command.flag("--verify",
                 "Check the top parameters: rerun the best configuration with one of them changed at a time",
                 options->verifies);
    command.option("--top", "N", "Number of parameters that --verify checks (default: 5)",
                   whole_into(options->top, 1, k_most_verified));
    command.option(
        "--rounds", "N", "Runs per configuration for --verify (default: 8)",
        whole_into(options->runs.rounds, problems::Protocol::k_fewest_rounds, problems::Protocol::k_most_rounds));
    command.option("--seed", "S", "Random seed for the resampling and the order of runs (default: 1)",
                   whole_into(options->seed, 0, std::numeric_limits<std::int64_t>::max()));
    add_work_dir(command, options->runs.work_dir);
    add_cache_size(command, options->runs.plan.cache_bytes);
    add_json(command, options->as_json);
    command.action([options] { return run_analyze(*options); });
}

} // namespace lamarck::cli
