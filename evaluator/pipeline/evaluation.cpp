#include "evaluator/pipeline/evaluation.hpp"

#include "evaluator/cache/build_keys.hpp"
#include "evaluator/outputs/collection.hpp"
#include "problems/inputs/file_state.hpp"
#include "support/files.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace lamarck::evaluator {
using Names = std::vector<std::string>;
namespace {

/// Whether it has run a program that an earlier stage has built in the folder, and has itself compiled nothing.
bool only_runs_product(const ProcessResult& result, const std::string& folder)
{
    const std::vector<FileAccess>& all = result.trace ? result.trace->accesses : std::vector<FileAccess>();
    const auto is_product_with = [&](unsigned uses) {
        return [&folder, uses](const FileAccess& access) {
            return access.has(uses) && support::lies_within(access.path, folder) && is_compiled_file(access.path);
        };
    };
    return std::any_of(all.begin(), all.end(), is_product_with(FileAccess::k_executed)) &&
           std::none_of(all.begin(), all.end(), is_product_with(FileAccess::k_changing));
}

} // namespace

Evaluation::Evaluation(StageRunner& runner, const Request& request)
    : m_runner(runner), m_context(runner.context()), m_request(request), m_outcome{.units = request.run_plan.units},
      m_observer(runner, request, m_outcome), m_outputs(m_context, request, m_outcome),
      m_builder(m_context, request, m_observer, m_outcome)
{
}

bool Evaluation::run_earlier(const StagePlan& plan, bool is_traced, problems::Metrics& metrics)
{
    const problems::Stage& stage = *plan.stage;
    const std::filesystem::path& folder = m_request.folder;
    const bool may_run_program = stage.produces.empty() && m_outputs.covers(stage);
    const bool is_timed =
        may_run_program && (stage.is_exclusive || is_read_by_objective(m_context.problem.goal, stage));
    std::optional<FolderReset> before;
    if (is_timed || stage.kept) {
        const auto overwritten = m_context.facts.with([](const StageFacts& facts) { return facts.overwritten; });
        before.emplace(folder, stage.kept ? overwritten : std::set<std::string>(),
                       std::set{stage.name + ".stdout", stage.name + ".stderr"});
    }
    const ProcessResult result = m_observer.run(m_outputs.adapted(plan), is_traced);
    if (!m_runner.accept(plan, result, folder, m_outcome, metrics)) {
        return false;
    }
    // A timed stage may be a build. A program that is not timed may be a generator, whose files are no results.
    const auto written = is_timed ? before->written() : std::vector<std::filesystem::path>();
    if (is_timed ? std::none_of(written.begin(), written.end(),
                                [&](const auto& name) { return is_compiled_file(folder / name); })
                 : may_run_program && only_runs_product(result, m_observer.folders().evaluation)) {
        m_outputs.check(plan, result, written);
    }
    if (!m_outcome.is_ok()) {
        record_failed_stage(stage, result, m_outcome);
    } else if (std::set<std::string> lost = stage.kept ? before->reset(*stage.kept) : std::set<std::string>();
               !lost.empty()) {
        m_context.facts.with([&](StageFacts& facts) { facts.overwritten.merge(lost); });
        throw Builder::StartOver();
    }
    return m_outcome.is_ok();
}

bool Evaluation::build(std::function<bool()> steps)
{
    if (!m_building) {
        m_building.emplace(m_context.phase_lock, false);
    }
    m_steps.push_back(std::move(steps));
    return take_steps(m_steps.size() - 1);
}

bool Evaluation::take_steps(std::size_t first)
{
    try {
        return std::all_of(m_steps.begin() + static_cast<std::ptrdiff_t>(first), m_steps.end(),
                           [](const auto& steps) { return steps(); });
    } catch (const Observer::Untraceable&) {
        return build_again();
    } catch (const Builder::StartOver&) {
        return build_again();
    }
}

bool Evaluation::build_again()
{
    // The folder itself stays, since a new one would pass for one that has vanished.
    std::error_code ignored;
    std::filesystem::permissions(m_request.folder, std::filesystem::perms::owner_all,
                                 std::filesystem::perm_options::add, ignored);
    for (const std::string& name : problems::entries_of(m_request.folder)) {
        support::remove_tree(m_request.folder / name);
    }
    m_builder.start_over();
    return take_steps(0);
}

bool Evaluation::claim(const std::string& key)
{
    m_outcome.identity = support::digest_of(key);
    m_outcome.is_duplicate = m_context.known != nullptr && !m_request.is_repeat && !m_request.run_plan.is_retry &&
                             !m_context.known->claim(*m_outcome.identity);
    return !m_outcome.is_duplicate;
}

Measurement Evaluation::start_measurement(const StagePlan& plan, const Inspector& inspect)
{
    m_building.reset();
    return {{m_runner, m_observer, m_outputs, m_request, m_outcome, m_builder.metrics(),
             [this] { return build_again(); }, inspect},
            plan};
}

std::unique_lock<std::mutex> Evaluation::await_first_observation(const StagePlan& plan) const
{
    // Runs that take turns anyway lose nothing by waiting for what the first one shows.
    if (!plan.stage->is_exclusive || !m_request.run_plan.is_observed) {
        return {};
    }
    std::unique_lock lock(m_context.first_observation);
    if (m_context.facts.with([](const StageFacts& facts) { return facts.used_names.has_value(); })) {
        return {};
    }
    return lock;
}

void Evaluation::await_turn(const StagePlan& plan)
{
    if (plan.stage->is_exclusive && !m_measuring && m_request.run_plan.most_runs > 0) {
        m_measuring.emplace(m_context.phase_lock, true);
    }
}

bool Evaluation::needs_observed_run()
{
    // Each configuration may give its checkpoints other names.
    return m_builder.outside_writes().needs_observed_run() ||
           m_context.facts.with([](const StageFacts& facts) { return !facts.checkpoints.empty(); });
}

void Evaluation::observe(const StagePlan& plan, Measurement& measurement)
{
    if (m_outcome.observation || m_request.run_plan.most_runs == 0) {
        return;
    }
    await_turn(plan);
    const double before = m_outcome.seconds;
    const Footprint footprint = measurement.observe();
    m_outcome.observation = {
        m_outcome.seconds - before,
        support::digest_of(support::join({footprint.opened.begin(), footprint.opened.end()}, "\n")),
        footprint.is_complete() ? std::optional(Names(footprint.used.begin(), footprint.used.end())) : std::nullopt,
        footprint.kept_state, measurement.checkpoint()};
    if (m_outcome.is_ok()) {
        m_context.facts.with([&](StageFacts& facts) {
            facts.used_names = facts.used_names ? facts.used_names : m_outcome.observation->names;
        });
        m_builder.outside_writes().add_run(
            *plan.stage, support::digest_of(m_builder.recipe().hex() + portable_text(plan, m_request.folder)),
            footprint);
        m_builder.publish();
    }
}

void Evaluation::measure(const StagePlan& plan, const Inspector& inspect)
{
    Measurement measurement = start_measurement(plan, inspect);
    if (const auto first = await_first_observation(plan); m_request.run_plan.is_observed || needs_observed_run()) {
        observe(plan, measurement);
    }
    await_turn(plan);
    measurement.complete();
}

std::string Evaluation::goal_inputs() const
{
    const problems::Problem& problem = m_context.problem;
    problems::Metrics built = m_builder.metrics();
    std::erase_if(built,
                  [&](const auto& metric) { return !support::is_among(metric.first, problem.goal.needed_metrics); });
    return problem.goal_options(m_request.configuration).str() + problems::metrics_json(built).dump();
}

void Evaluation::measure_unless_known(const StagePlan& plan)
{
    const RunPlan& run_plan = m_request.run_plan;
    const FolderState built = m_builder.look_at_folder();
    // Symbols and debug information cost no time, but another objective may be the size of the file.
    const problems::Goal& goal = m_context.problem.goal;
    const bool with_sizes = goal.second || goal.objective.formula.names() != Names{"time"};
    const auto key_of = [&](std::span<const std::string> names) {
        const std::string outside = m_builder.outside_writes().products_text();
        const ExclusiveRunLock::Guard guard(m_context.run_lock, false);
        // What cannot be read makes the evaluation unlike any other.
        const auto content = m_builder.digests().of(built, names, with_sizes);
        return portable_text(plan, m_request.folder) + goal_inputs() + m_builder.hidden_effects() + outside +
               (content ? content->hex() : m_context.problem.space.searched(m_request.configuration).str());
    };
    Measurement measurement = start_measurement(plan, {});
    const auto observe_run = [&] {
        if (const ExclusiveRunLock::Guard guard(m_context.run_lock, false); !m_outcome.observation) {
            m_builder.digests().read_ahead(built);
        }
        observe(plan, measurement);
        return m_outcome.observation ? m_outcome.observation->names : std::nullopt;
    };
    auto first = await_first_observation(plan);
    std::optional<Names> names = run_plan.used_names
                                     ? std::optional(*run_plan.used_names)
                                     : m_context.facts.with([](const StageFacts& facts) { return facts.used_names; });
    if ((run_plan.is_observed && !names) || needs_observed_run()) {
        const auto seen = observe_run();
        names = names ? names : seen;
    }
    if (!m_outcome.is_ok()) {
        return;
    }
    const Names counted = names.value_or(Names{std::string(k_whole_folder)});
    claim(key_of(counted));
    const auto is_verified = [&](const StageFacts& facts) { return facts.verified.contains(*m_outcome.identity); };
    // The names come from another configuration's run. Before this one counts as a duplicate, a trace must show that it
    // uses no others.
    const bool needs_verifying =
        m_outcome.is_duplicate && m_builder.digests().has_others(built, counted) && !m_context.facts.with(is_verified);
    if (needs_verifying || m_outcome.observation || (run_plan.is_observed && !m_outcome.is_duplicate)) {
        const Names seen = observe_run().value_or(Names{std::string(k_whole_folder)});
        if (std::includes(counted.begin(), counted.end(), seen.begin(), seen.end()) && m_outcome.is_ok()) {
            m_context.facts.with([&](StageFacts& facts) { facts.verified.insert(*m_outcome.identity); });
        } else if (needs_verifying) {
            claim(m_outcome.identity->hex() + key_of(seen));
        }
    }
    first = {};
    if (!m_outcome.is_duplicate) {
        await_turn(plan);
        measurement.complete();
    }
}

problems::Outcome Evaluation::finish()
{
    if (const problems::InputRecord& record = m_observer.record(); !record.files.empty() || !record.gap.empty()) {
        m_outcome.inputs = std::make_shared<const problems::InputRecord>(record);
    }
    return std::move(m_outcome);
}

} // namespace lamarck::evaluator
