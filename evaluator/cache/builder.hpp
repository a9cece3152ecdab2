#pragma once

#include "evaluator/cache/build_cache.hpp"
#include "evaluator/cache/folder_digests.hpp"
#include "evaluator/stages/observer.hpp"
#include "evaluator/stages/outside_writes.hpp"

#include <functional>

namespace lamarck::evaluator {

/// One stage before the last, or several that are cached as one.
struct BuildStep {
    std::string recipe;    ///< All that is known to determine its result, except the folder's content.
    const StagePlan& plan; ///< The one that declares the products.

    /// Does the step through the observer, traced or not, and adds to the metrics. False if that failed the outcome.
    std::function<bool(bool is_traced, problems::Metrics&)> run;
};

/// Takes the steps of one evaluation from the cache, or runs them and stores them there.
class Builder {
public:
    /// Thrown when the folder is of no use and the steps must start again in an empty one.
    struct StartOver {};

    /// All arguments must outlive the builder.
    Builder(const EvaluatorContext& context, const Request& request, Observer& observer, problems::Outcome& outcome);

    /// False if it fails the outcome, as it does when a product was not written.
    /// Throws StartOver, and like Observer::run and OutsideWrites::add_build.
    bool take(const BuildStep& step);

    /// Forgets the steps so far.
    void start_over();

    /// The folder as the steps so far have left it.
    FolderState look_at_folder();

    /// Publishes the pending builds that are now known to have left no product outside the folder.
    void publish();

    const problems::Metrics& metrics() const { return m_metrics; }

    /// A key for those effects of the steps that do not show in the folder.
    const std::string& hidden_effects() const { return m_hidden; }

    const support::Digest& recipe() const { return m_recipe; }
    FolderDigests& digests() { return m_digests; }
    OutsideWrites& outside_writes() { return *m_outside; }

private:
    bool take_uncached(const BuildStep& step);
    bool take_cached(const BuildStep& step, BuildCache& cache, const FolderState& before);
    bool restore(BuildCache& cache, const BuildQuery& query);
    bool run_and_store(const BuildStep& step, BuildCache& cache, const BuildQuery& query, const FolderState& before);
    Build describe_build(const StagePlan& plan, const FolderState& before, Footprint& footprint);
    void add_results(const Build& build);

    const EvaluatorContext& m_context;
    const Request& m_request;
    Observer& m_observer;
    problems::Outcome& m_outcome;
    FolderDigests m_digests;
    std::optional<OutsideWrites> m_outside;
    problems::Metrics m_metrics;
    std::string m_hidden;
    support::Digest m_recipe; ///< Of all steps so far.
    std::vector<std::pair<support::Digest, BuildCache::PendingEntry>> m_pending;
    std::set<const problems::Stage*> m_traced_once;
    int m_unusable_entries = 0; ///< The cache is bypassed if these keep turning up.
};

} // namespace lamarck::evaluator
