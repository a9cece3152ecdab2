#include "search/campaign/tune.hpp"

#include "evaluator/problem/resolved_problem.hpp"
#include "problems/exastencils/knowledge_source.hpp"
#include "problems/file/problem_file.hpp"
#include "results/changes.hpp"
#include "results/input_records.hpp"
#include "results/selection.hpp"
#include "search/campaign/campaign.hpp"
#include "search/executors/ask_tell_executor.hpp"
#include "search/executors/checking_executor.hpp"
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
using evaluator::Subject;
using results::Ending;
using results::Search;
using results::SearchKind;
namespace {

/// Says so where the database has results of this name that the new search cannot use.
void note_separation(results::Writer& writer, const results::Revision& revision, const Subject& subject,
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
            support::join(results::record_changes(results::input_record(writer.reader(), last->key), subject), "; ");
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

results::Revision revision_of(results::Writer& writer, SearchKind kind, const Subject& subject)
{
    const results::Reader& reader = writer.reader();
    results::Revision revision =
        writer.revision_for(subject.problem.name, subject.provenance, kind, [&](results::RevisionKey key) {
            return results::record_changes(results::input_record(reader, key), subject).empty();
        });
    if (kind == SearchKind::tune && !reader.was_tuned(revision.key)) {
        results::store_input_record(reader.connection(), revision.key, results::initial_record(subject));
    }
    return revision;
}

Conclusion run_loop(results::Writer& writer, const Search& search, const Subject& subject, Audience audience)
{
    SearchLoop loop(writer, search, subject, audience);
    if (subject.procedure.table) {
        TableAnswerer table(*subject.procedure.table, subject.problem);
        return {search.key, search.revision, loop.run(table)};
    }
    Workers workers(subject, writer.reader().revision(search.revision).provenance, search.plan, &loop.ledger().known(),
                    audience);
    ReferenceKeeper keeper(workers, subject.problem, subject.procedure);
    keeper.recall(writer.reader(), search.revision);
    const Ending ending = loop.run(keeper);
    return {search.key, search.revision, ending, search.plan.work_folder, workers.finish(loop.ledger().winner())};
}

} // namespace

Conclusion tune(const SearchRequest& request, Audience audience)
{
    return run_campaign({{request.problem}, request}, audience).parts.front().search.value();
}

Conclusion ask_tell(const SearchRequest& request, Audience audience)
{
    const Subject subject = told_subject(problems::read_problem(problems::load_definition(request.problem)));
    const results::Plan plan = directed_plan(request, subject.problem, audience.listener);
    results::Writer writer(request.database, &audience.interrupt);
    if (writer.caution()) {
        audience.listener.on_note(*writer.caution());
    }
    const Search search = begin_search(writer, SearchKind::ask_tell, subject, plan, audience.listener);
    SearchLoop loop(writer, search, subject, audience);
    Dialogue dialogue(subject.problem, audience.interrupt, STDIN_FILENO, STDOUT_FILENO);
    const Ending ending = loop.run(dialogue);
    const auto winner = loop.ledger().winner();
    const results::Reader& reader = writer.reader();
    const results::Selection selection =
        results::as_seen_by(results::select(reader, {.revision = number_of(search.revision)}), search.key);
    dialogue.conclude(winner ? std::optional(reader.trial(*winner)) : std::nullopt,
                      results::best_trial(reader, selection));
    return {search.key, search.revision, ending};
}

results::Plan plan_search(const SearchRequest& request, const Subject& subject, Listener& listener)
{
    evaluator::require_procedure(subject);
    return directed_plan(request, subject.problem, listener);
}

Search begin_search(results::Writer& writer, SearchKind kind, const Subject& subject, results::Plan plan,
                    Listener& listener, const std::function<void(results::SearchKey)>& also)
{
    results::Transaction transaction = writer.begin();
    const results::Revision revision = revision_of(writer, kind, subject);
    note_separation(writer, revision, subject, listener);
    start_from_repaired_best(writer.reader(), revision.key, subject.problem, plan);
    Search search{.revision = revision.key,
                  .kind = kind,
                  .definition = subject.problem.definition,
                  .plan = std::move(plan),
                  .machine = subject.machine.json(),
                  .limits = problems::limits_of(subject.problem)};
    search.machine.set("lamarck", support::version());
    search.machine.set("random", support::random_library());
    if (subject.procedure.exastencils) {
        search.knowledge =
            problems::KnowledgeSource::read(subject.procedure.exastencils->knowledge.sources().front()).text;
    }
    search.key = writer.add_search(search);
    if (also) {
        also(search.key);
    }
    transaction.commit();
    return search;
}

Conclusion run_search(results::Writer& writer, const Search& search, const Subject& subject, Audience audience)
{
    try {
        return run_loop(writer, search, subject, audience);
    } catch (const std::runtime_error& error) {
        if (dynamic_cast<const results::DiskFull*>(&error) == nullptr && !mentions_lack_of_room(error.what())) {
            throw;
        }
        audience.listener.on_note(error.what());
    }
    try {
        writer.note_ending(search.key, Ending::disk_full);
    } catch (const results::DiskFull&) { // It then counts as interrupted.
    }
    return {search.key, search.revision, Ending::disk_full};
}

} // namespace lamarck::search
