#include "search/campaign/tune.hpp"

#include "evaluator/problem/resolved_problem.hpp"
#include "problems/exastencils/knowledge_source.hpp"
#include "problems/file/problem_file.hpp"
#include "results/changes.hpp"
#include "results/input_records.hpp"
#include "results/selection.hpp"
#include "search/campaign/campaign.hpp"
#include "search/campaign/proxy_schedule.hpp"
#include "search/executors/ask_tell_executor.hpp"
#include "search/executors/checking_executor.hpp"
#include "search/executors/execution_target.hpp"
#include "search/executors/reported_outcome.hpp"
#include "search/executors/table_executor.hpp"
#include "search/executors/worker_pool.hpp"
#include "search/loop/loop.hpp"
#include "search/monitors/disk_space.hpp"
#include "search/setup/fixing.hpp"
#include "support/random.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

namespace lamarck::search {
using evaluator::ResolvedProblem;
using results::Search;
using results::SearchKind;
using results::StopReason;
namespace {

/// Says so where the database has results of this name that the new search cannot use.
void note_separation(results::Writer& writer, const results::Revision& revision, const ResolvedProblem& resolved,
                     Listener& listener)
{
    const std::vector<results::Revision> all = writer.reader().revisions();
    const auto last = std::find_if(all.begin(), all.end(), [&](const auto& one) { return one.name == revision.name; });
    if (last == all.end() || last->key == revision.key) {
        return;
    }
    std::string cause = support::join(differences(last->provenance, revision.provenance), "; ");
    if (cause.empty()) {
        cause =
            support::join(results::record_changes(results::input_record(writer.reader(), last->key), resolved), "; ");
        cause = cause.empty() ? last->gap : cause;
        if (!writer.reader().was_tuned(revision.key)) {
            results::store_cause(writer.reader().connection(), revision.key, cause);
        }
    }
    const bool is_unknown = last->provenance.platform == problems::k_unknown_platform;
    listener.on_note(fmt::format(
        "The results stored last for this problem are kept apart, as revision {}: {}.{}", number_of(last->key), cause,
        is_unknown ? R"( To build on such results, give the problem the aspect "platform" and import them with it.)"
                   : ""));
}

results::Revision revision_of(results::Writer& writer, SearchKind kind, const ResolvedProblem& resolved)
{
    const results::Reader& reader = writer.reader();
    results::Revision revision =
        writer.revision_for(resolved.problem.name, resolved.provenance, kind, [&](results::RevisionKey key) {
            return results::record_changes(results::input_record(reader, key), resolved).empty();
        });
    if (kind == SearchKind::tune && !reader.was_tuned(revision.key)) {
        results::store_input_record(reader.connection(), revision.key, results::initial_record(resolved));
    }
    return revision;
}

SearchSummary run_loop(results::Writer& writer, const Search& search, const ResolvedProblem& resolved,
                       SearchContext context)
{
    Study study(writer, search, resolved.problem, context.listener);
    if (resolved.procedure.table) {
        TableExecutor table(*resolved.procedure.table, resolved.problem);
        return {search.key, search.revision, run_study(study, table, resolved, context)};
    }
    WorkerPool workers(resolved, writer.reader().revision(search.revision).provenance, search.plan, &study.duplicates(),
                       context);
    CheckingExecutor checking(workers, resolved.problem, resolved.procedure);
    checking.recall(writer.reader(), search.revision);
    const StopReason stop_reason = run_study(study, checking, resolved, context);
    return {search.key,
            search.revision,
            stop_reason,
            search.plan.work_folder,
            workers.finish(study.winner()),
            {},
            {study.spent_trials(), study.spent_seconds()}};
}

} // namespace

SearchSummary tune(const SearchRequest& request, SearchContext context)
{
    const std::vector variants(request.variant.empty() ? 0 : 1, request.variant);
    return run_campaign({{request.problem}, request, std::nullopt, variants}, context).parts.front().search.value();
}

SearchSummary ask_tell(const SearchRequest& request, SearchContext context)
{
    const ResolvedProblem resolved =
        resolve_for_caller(problems::read_problem(problems::load_definition(request.problem, request.variant)));
    const results::Plan plan = plan_with_fixed_files(request, resolved.problem, context.listener);
    results::Writer writer(request.database, &context.interrupt);
    if (writer.caution()) {
        context.listener.on_note(*writer.caution());
    }
    const Search search = begin_search(writer, SearchKind::ask_tell, resolved, plan, context.listener);
    AskTellExecutor executor(context.interrupt, STDIN_FILENO, STDOUT_FILENO);
    const auto resolve = [](problems::Definition definition) {
        return resolve_for_caller(problems::read_problem(std::move(definition)));
    };
    const auto run = [&](const Search& turn, const ResolvedProblem& level) {
        Study study(writer, turn, level.problem, context.listener);
        executor.serve(study, level.problem);
        const StopReason stop_reason = run_study(study, executor, level, context);
        return SearchSummary{
            turn.key, turn.revision, stop_reason, {}, {}, {}, {study.spent_trials(), study.spent_seconds()}};
    };
    SearchSummary summary = run_with_proxies(writer, search, resolved, {resolve, run}, context.listener);
    const results::Reader& reader = writer.reader();
    const results::Selection selection =
        results::narrowed_to_search(results::select_revision(reader, reader.revision(search.revision)), search.key);
    const auto winner = std::ranges::find(selection.searches, search.key, &Search::key)->winner;
    executor.conclude(resolved.problem.space, winner ? std::optional(reader.trial(*winner)) : std::nullopt,
                      results::best_trial(reader, selection));
    return summary;
}

results::Plan plan_search(const SearchRequest& request, const ResolvedProblem& resolved, Listener& listener)
{
    evaluator::require_procedure(resolved);
    return plan_with_fixed_files(request, resolved.problem, listener);
}

Search begin_search(results::Writer& writer, SearchKind kind, const ResolvedProblem& resolved, results::Plan plan,
                    Listener& listener, const std::function<void(results::SearchKey)>& also)
{
    results::Transaction transaction = writer.begin();
    const results::Revision revision = revision_of(writer, kind, resolved);
    note_separation(writer, revision, resolved, listener);
    start_from_repaired_best(writer.reader(), revision.key, resolved.problem, plan);
    Search search{.revision = revision.key,
                  .kind = kind,
                  .definition = resolved.problem.definition,
                  .plan = std::move(plan),
                  .machine = resolved.machine.json(),
                  .limits = problems::limits_of(resolved.problem)};
    search.machine.set("lamarck", support::version());
    search.machine.set("random", support::random_library());
    if (resolved.procedure.exastencils) {
        search.knowledge =
            problems::KnowledgeSource::read(resolved.procedure.exastencils->knowledge.sources().front()).text;
    }
    search.key = writer.add_search(search);
    if (also) {
        also(search.key);
    }
    transaction.commit();
    return search;
}

SearchSummary run_search(results::Writer& writer, const Search& search, const ResolvedProblem& resolved,
                         SearchContext context)
{
    try {
        const auto resolve = [&](problems::Definition definition) {
            ResolvedProblem proxy = evaluator::resolve(std::move(definition));
            Listener silent;
            choose_target(proxy, {search.plan.nodes, search.plan.work_folder.parent_path()},
                          {silent, context.interrupt});
            return proxy;
        };
        const auto run = [&](const Search& turn, const ResolvedProblem& level) {
            return run_loop(writer, turn, level, context);
        };
        return run_with_proxies(writer, search, resolved, {resolve, run}, context.listener);
    } catch (const std::runtime_error& error) {
        if (dynamic_cast<const results::DiskFull*>(&error) == nullptr && !mentions_full_disk(error.what())) {
            throw;
        }
        context.listener.on_note(error.what());
    }
    try {
        writer.note_stop_reason(search.key, StopReason::disk_full);
    } catch (const results::DiskFull&) { // It then counts as interrupted.
    }
    return {search.key, search.revision, StopReason::disk_full};
}

} // namespace lamarck::search
