#include "tools/diagnose/diagnose.hpp"

#include "evaluator/work_area.hpp"
#include "problems/file/problem_file.hpp"
#include "results/diagnoses.hpp"
#include "results/writer.hpp"
#include "search/setup/dry_run.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"
#include "tools/diagnose/assets/assets.hpp"
#include "tools/diagnose/copy/tree_copy.hpp"
#include "tools/diagnose/observation/line_tables.hpp"
#include "tools/diagnose/observation/program_text.hpp"
#include "tools/diagnose/patches.hpp"
#include "tools/diagnose/remedy_problem.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/core.h>

namespace lamarck::tools::diagnose {
namespace fs = std::filesystem;
using problems::Value;
namespace {

constexpr double k_least_hot_share = 0.005;
/// In a short run, one stray sample would otherwise make a finding.
constexpr double k_fewest_hot_samples = 5;
constexpr std::size_t k_fewest_reliable_samples = 200;
constexpr std::size_t k_most_patch_bytes_stored = 20'000;

std::vector<Rule> load_rules(const Request& request)
{
    std::vector<RuleText> texts{{std::string(shipped_rules()), "the shipped rules"}};
    for (const fs::path& file : request.rule_files) {
        texts.push_back({support::read_text(file, k_max_rule_bytes), file});
    }
    return read_rules(texts);
}

std::vector<ImportedRow> load_metrics(const Request& request)
{
    std::vector<ImportedRow> rows;
    for (const fs::path& file : request.metric_files) {
        const auto more = read_imported(support::read_text(file, k_max_imported_bytes), file);
        rows.insert(rows.end(), more.begin(), more.end());
    }
    return rows;
}

HotSpot whole_program(const Observation& seen, const problems::Assignment& sampled)
{
    HotSpot program{{Region::Kind::program}, 1.0};
    for (const auto& [name, value] : seen.totals) {
        program.metrics.set(name, Value(value));
    }
    program.metrics.set_all(sampled);
    const auto cpus = static_cast<std::int64_t>(evaluator::usable_cpus());
    program.metrics.set("cpus", Value(cpus));
    if (const Value processes = sampled.get("processes"); !processes.is_none()) {
        program.metrics.set("cpus_per_process", Value(std::max<std::int64_t>(cpus / processes.integer(), 1)));
    }
    return program;
}

void note_gaps(const Observation& seen, const Attribution& found, bool has_lines, std::vector<std::string>& notes)
{
    if (seen.compiling_stages.empty()) {
        notes.emplace_back("No call of a compiler was seen, so there is no optimisation report, and neither flags nor "
                           "rewrites can be tried. Let a stage build the program, and hand the compiler to the build, "
                           "as in `make CC=gcc`.");
    }
    if (seen.profile && found.ticks == 0) {
        notes.emplace_back("No sample fell in a program of your own. Give it more work, and run it on this machine: "
                           "perf cannot follow ssh, srun or a container.");
    } else if (seen.profile && !has_lines) {
        notes.emplace_back("The program has no line tables, so hot spots are whole routines. Build it with -g, do not "
                           "strip it, and have addr2line (from binutils) on the PATH.");
    }
    if (found.ticks > 0 && found.ticks < k_fewest_reliable_samples) {
        notes.push_back(fmt::format("With only {} the shares are rough. Let the program run for a second or more.",
                                    support::count_of(found.ticks, "sample")));
    }
}

/// Fills in the spots and the notes.
ProgramText find_hot_spots(const WorkingCopy& copy, const Observation& seen, project::ScratchDir& scratch,
                           const std::vector<ImportedRow>& imported, Diagnosis& diagnosis)
{
    auto chains = seen.profile ? find_lines(seen.profile->frames, scratch) : std::vector<LineChain>();
    ProgramText text = read_program_text(copy, seen, chains);
    Attribution found =
        seen.profile ? attribute(*seen.profile, chains, text.code.regions, seen.counters) : Attribution();
    const double least_share =
        std::max(k_least_hot_share, k_fewest_hot_samples / std::max(static_cast<double>(found.ticks), 1.0));
    std::erase_if(found.spots, [&](const HotSpot& spot) { return spot.share < least_share; });
    if (found.ticks == 0) {
        for (const Region& region : text.code.regions) {
            found.spots.push_back({region});
        }
    }
    for (HotSpot& spot : found.spots) {
        add_code_metrics(spot, text.code);
    }
    diagnosis.notes = seen.notes;
    note_gaps(seen, found, std::any_of(chains.begin(), chains.end(), [](const auto& one) { return !one.empty(); }),
              diagnosis.notes);
    diagnosis.notes.insert(diagnosis.notes.end(), text.notes.begin(), text.notes.end());
    diagnosis.samples = found.ticks;
    diagnosis.spots = {whole_program(seen, found.totals)};
    if (const auto unmatched =
            add_imported_metrics(imported, text.code.regions, found.spots, diagnosis.spots[0].metrics)) {
        diagnosis.notes.push_back(fmt::format(
            "Left out, since the program has no such line or function, or several such files: {} of --metrics.",
            support::count_of(unmatched, "row")));
    }
    diagnosis.spots.insert(diagnosis.spots.end(), found.spots.begin(), found.spots.end());
    return text;
}

void write_patches(const ProgramText& text, project::ScratchDir& scratch, Diagnosis& diagnosis)
{
    const fs::path folder = diagnosis.folder;
    std::map<std::string, std::string> patches;
    for (Finding& finding : diagnosis.findings) {
        for (Remedy& remedy : finding.remedies) {
            if (remedy.kind != Remedy::Kind::rewrite || !remedy.is_switch()) {
                continue;
            }
            if (patches.empty()) {
                store_sources(text.fortran, folder);
                diagnosis.sources = text.states;
            }
            remedy.patch_file = folder / (remedy.name + ".patch");
            if (!patches.contains(remedy.name)) {
                const std::string& patch = patches[remedy.name] =
                    patch_for(text.sources->rewritten({remedy.name}), folder, scratch);
                support::write_file(remedy.patch_file, patch);
            }
            const std::string& patch = patches.at(remedy.name);
            remedy.patch = patch.size() <= k_most_patch_bytes_stored ? patch : "";
        }
    }
}

bool tolerates_rounding(const problems::Procedure& procedure)
{
    const auto& rule = procedure.protocol.output;
    return rule && !rule->is_default ? rule->relative > 0 || rule->absolute > 0
                                     : procedure.exastencils && procedure.exastencils->checks_convergence;
}

/// The names that the switch of a setting must not have.
std::vector<std::string> taken_names(const evaluator::ResolvedProblem& resolved, const ProgramText& text)
{
    std::vector<std::string> names = resolved.problem.space.option_names();
    names.insert(names.end(), {"time", "status", "problem_dir", "work_dir"});
    for (const problems::Stage& stage : resolved.procedure.stages) {
        for (const problems::MetricSource& metric : stage.metrics) {
            names.push_back(metric.name);
        }
    }
    for (const fortran::Rewrite& rewrite : text.rewrites) {
        names.push_back(rewrite.name);
    }
    return names;
}

/// Removes a diagnosis's folder unless the diagnosis succeeds.
class FolderGuard {
public:
    explicit FolderGuard(fs::path folder) : m_folder(std::move(folder)) {}
    FolderGuard(const FolderGuard&) = delete;
    FolderGuard& operator=(const FolderGuard&) = delete;
    ~FolderGuard()
    {
        if (!m_folder.empty()) {
            support::remove_tree(m_folder);
        }
    }

    void keep() { m_folder.clear(); }

private:
    fs::path m_folder;
};

} // namespace

std::string_view shipped_rules()
{
    return k_rules_json.text;
}

DiagnosisResult diagnose_program(const Request& request, search::SearchContext context)
{
    const evaluator::ResolvedProblem resolved = evaluator::resolve(problems::load_definition(request.search.problem));
    const problems::Problem& problem = resolved.problem;
    if (resolved.procedure.stages.empty()) {
        throw support::InputError(request.search.problem.string() +
                                  R"(: has no program to diagnose; give it "stages")");
    }
    const auto rules = load_rules(request);
    const auto imported = load_metrics(request);
    const auto events = choose_events(request.events);
    Diagnosis diagnosis{problem.name, problem.space.searched(search::choose_configuration(problem, request.settings))};
    results::Writer writer(request.search.database, &context.interrupt);

    diagnosis.folder = evaluator::WorkArea::create_below(request.search.work_dir, problem.name + "-diagnosis");
    FolderGuard guard(diagnosis.folder);
    diagnosis.problem_file = problem.definition.file;
    diagnosis.stamp = fmt::format("Remedies for {}, from diagnosis {:x}", problem.name,
                                  std::chrono::system_clock::now().time_since_epoch().count());
    WorkingCopy copy = make_working_copy(request, resolved, diagnosis.configuration, diagnosis.folder);
    project::ScratchDir scratch(copy.folder, context.interrupt);
    scratch.confine(copy.protection);
    if (!copy.protection.is_enforced()) {
        context.listener.on_note(std::string(project::k_unconfined_warning));
    }
    const Observation seen = observe(copy, events, scratch, context);
    unshare_written_files(copy);
    const ProgramText text = find_hot_spots(copy, seen, scratch, imported, diagnosis);
    diagnosis.root = text.root.lexically_relative(problem.definition.folder());
    diagnosis.compilers.assign(text.families.begin(), text.families.end());
    const auto switches = apply_rules(
        rules, {text.rewrites, text.families, taken_names(resolved, text), tolerates_rounding(resolved.procedure)},
        diagnosis);
    write_patches(text, scratch, diagnosis);
    const auto search = switches.empty()
                            ? std::nullopt
                            : std::optional(write_remedy_problem(copy, seen, switches, request.search, diagnosis));

    results::Transaction transaction = writer.begin();
    store_diagnosis(writer.reader().connection(), {problem.name, resolved.provenance.platform, diagnosis.json()});
    transaction.commit();
    guard.keep();
    return {std::move(diagnosis), search};
}

} // namespace lamarck::tools::diagnose
