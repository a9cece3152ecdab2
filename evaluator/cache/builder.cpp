#include "evaluator/cache/builder.hpp"

#include "evaluator/cache/products.hpp"
#include "evaluator/metrics/printed_values.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
namespace {

bool is_log(const std::string& name)
{
    return !support::contains(name, "/") && (name.ends_with(".stdout") || name.ends_with(".stderr"));
}

std::set<std::string> log_names(const problems::Procedure& procedure)
{
    std::set<std::string> names;
    for (const problems::Stage& stage : procedure.stages) {
        names.insert({stage.name + ".stdout", stage.name + ".stderr"});
    }
    return names;
}

/// A file that has changed although no traced process wrote it, or moved a folder around it.
std::optional<std::string> written_unseen(const std::vector<std::string>& written, const Footprint& footprint,
                                          const fs::path& folder)
{
    for (const std::string& name : written) {
        fs::path place = name;
        while (!place.empty() && !footprint.written.contains(place)) {
            place = place.parent_path();
        }
        if (std::error_code ignored;
            place.empty() && !is_log(name) && fs::is_regular_file(fs::symlink_status(folder / name, ignored))) {
            return name;
        }
    }
    return std::nullopt;
}

} // namespace

Builder::Builder(const EvaluatorContext& context, const Request& request, Observer& observer,
                 problems::Outcome& outcome)
    : m_context(context), m_request(request), m_observer(observer), m_outcome(outcome),
      m_digests(log_names(context.procedure)), m_outside(context)
{
}

bool Builder::take(const BuildStep& step)
{
    m_observer.take_footprint();
    // A repeat is meant to measure anew.
    const bool is_timed_again = m_request.is_repeat && is_read_by_objective(m_context.problem.goal, *step.plan.stage);
    const bool is_cached = is_cacheable(step.plan, m_request.folder) && !is_timed_again;
    const auto before = is_cached ? std::optional(look_at_folder()) : std::nullopt;
    m_recipe = support::digest_of(m_recipe.hex() + step.recipe);
    BuildCache none({}, 0);
    const bool has_cache = m_context.cache != nullptr && m_unusable_entries < std::ssize(m_context.procedure.stages);
    return before ? take_cached(step, has_cache ? *m_context.cache : none, *before) : take_uncached(step);
}

FolderState Builder::look_at_folder()
{
    FolderState state(m_request.folder);
    m_digests.note_origin(state, [this]() -> std::optional<support::Digest> {
        const auto inputs = m_observer.digest_of_inputs();
        return inputs ? std::optional(support::digest_of(m_recipe.hex() + inputs->hex() + m_outside->products_text()))
                      : std::nullopt;
    });
    return state;
}

void Builder::start_over()
{
    m_outside.emplace(m_context);
    m_metrics.clear();
    m_hidden.clear();
    m_recipe = {};
    m_pending.clear();
}

void Builder::publish()
{
    std::erase_if(m_pending, [&](const auto& waiting) {
        const bool is_ready = m_outside->is_self_contained(waiting.first);
        if (is_ready) {
            m_context.cache->publish(waiting.second);
        }
        return is_ready;
    });
}

bool Builder::take_uncached(const BuildStep& step)
{
    const problems::Stage& stage = *step.plan.stage;
    // A timed stage is not slowed down, so it is traced only in a run of its own.
    const bool is_timed = is_read_by_objective(m_context.problem.goal, stage);
    const bool is_trace_only_run = is_timed && m_request.run_plan.is_observed && m_traced_once.insert(&stage).second;
    const bool has_worked = step.run(!is_timed || is_trace_only_run, m_metrics);
    if (has_worked) {
        m_outside->add_build(stage, m_recipe, m_observer.take_footprint());
    }
    if (has_worked && is_trace_only_run) {
        throw StartOver();
    }
    if (!is_cacheable(step.plan, m_request.folder)) {
        m_hidden += support::digest_of(step.recipe).hex();
    }
    return has_worked;
}

bool Builder::take_cached(const BuildStep& step, BuildCache& cache, const FolderState& before)
{
    const BuildCache::KeyLock key_lock(cache, m_recipe);
    const BuildQuery query{support::digest_of(step.recipe + m_hidden + m_outside->products_text()),
                           [&](std::span<const std::string> names) { return m_digests.of(before, names, true); },
                           m_request.run_plan.build_scope};
    {
        // Reading and copying disturb a timed stage as a build would.
        const ExclusiveRunLock::Guard guard(m_context.run_lock, false);
        if (const auto failure = cache.failure(query)) {
            m_outcome.fail(failure->status, failure->message);
            m_outcome.stage = failure->stage;
            m_outcome.log = failure->log;
            return false;
        }
        if (restore(cache, query)) {
            return true;
        }
        if (!cache.is_off()) {
            m_digests.read_ahead(before);
        }
    }
    return run_and_store(step, cache, query, before);
}

bool Builder::restore(BuildCache& cache, const BuildQuery& query)
{
    const auto hit = cache.find(query);
    if (!hit) {
        return false;
    }
    if (!cache.restore(*hit, m_request.folder)) {
        ++m_unusable_entries;
        throw StartOver();
    }
    const Build& build = hit->manifest.build;
    m_observer.note(build.outside);
    m_observer.note_names(build.used, build.written);
    m_outside->add_recipe(m_recipe);
    add_results(build);
    return true;
}

bool Builder::run_and_store(const BuildStep& step, BuildCache& cache, const BuildQuery& query,
                            const FolderState& before)
{
    problems::Metrics metrics;
    bool has_worked = step.run(true, metrics);
    const ExclusiveRunLock::Guard guard(m_context.run_lock, false);
    Footprint footprint = m_observer.take_footprint();
    Build build = describe_build(step.plan, before, footprint);
    build.metrics = std::move(metrics);
    build.units = m_outcome.units;
    const auto content = footprint.is_settled && !cache.is_off() ? query.content_of(build.used) : std::nullopt;
    build.used_content = content.value_or(support::Digest());
    if (const auto product =
            has_worked ? unwritten_product(step.plan, m_request.folder, build.written) : std::nullopt) {
        m_outcome.fail(problems::Status::build_failed,
                       fmt::format("exit status 0, but {} was not written; it is left from an earlier stage",
                                   support::in_quotes(*product)));
        m_outcome.stage = step.plan.stage->name;
        has_worked = false;
    }
    if (!has_worked) {
        // A disturbed build gets a second try before its failure is remembered.
        if (content && (!m_outcome.was_disturbed || m_request.run_plan.is_retry)) {
            cache.note_failure(query, std::move(build), m_outcome);
        }
        return false;
    }
    m_outside->add_build(*step.plan.stage, m_recipe, footprint);
    if (auto pending = content ? cache.prepare(query, build) : std::nullopt) {
        m_pending.emplace_back(m_recipe, std::move(*pending));
        publish();
    }
    add_results(build);
    return true;
}

Build Builder::describe_build(const StagePlan& plan, const FolderState& before, Footprint& footprint)
{
    const FolderState::Difference difference = before.difference();
    Build build{.scope = m_request.run_plan.build_scope,
                .folder = m_request.folder,
                .written = {difference.written.begin(), difference.written.end()},
                .removed = {difference.removed.begin(), difference.removed.end()}};
    if (const auto unseen =
            footprint.is_complete() ? written_unseen(build.written, footprint, m_request.folder) : std::nullopt) {
        footprint.outside.gap =
            gap_in(plan.stage->name, "a process that it did not start writes " + support::printable(*unseen));
        m_observer.note(footprint.outside);
    }
    build.outside = footprint.outside;
    build.used = footprint.is_complete() ? std::vector(footprint.used.begin(), footprint.used.end())
                                         : std::vector{std::string(k_whole_folder)};
    return build;
}

void Builder::add_results(const Build& build)
{
    m_hidden += build.outside.gap.empty() ? "" : m_recipe.hex();
    for (const auto& [name, value] : build.metrics) {
        const auto unit = build.units.find(name);
        m_metrics[name] = unit == build.units.end()
                              ? value
                              : value * conversion(unit->second, m_outcome.units.insert(*unit).first->second);
    }
}

} // namespace lamarck::evaluator
