#include "search/campaign/campaign.hpp"

#include "evaluator/work_area.hpp"
#include "problems/file/variants.hpp"
#include "problems/space/sampler.hpp"
#include "search/campaign/resumption.hpp"
#include "search/campaign/scheduler.hpp"
#include "search/executors/table_executor.hpp"
#include "support/local_time.hpp"
#include "support/numbers.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::search {
using evaluator::ResolvedProblem;
namespace fs = std::filesystem;
using results::Campaign;
using results::Part;
namespace {

void require_distinct(const Campaign& campaign, const problems::Problem& problem)
{
    for (const Part& part : campaign.parts) {
        if (part.name == problem.name) {
            throw support::InputError(fmt::format(
                R"({}: the problem {} is in this campaign already, from {}; list it once, or give one another "name")",
                problem.definition.file.string(), support::in_quotes(part.name), part.definition.file.string()));
        }
    }
}

/// The search would find this out too, but perhaps hours later.
void require_valid_configuration(const problems::Problem& problem)
{
    if (!problem.baseline) {
        support::Random random(0);
        problems::Sampler(problem.space).draw(random);
    }
}

void require_work_dir(const fs::path& work_dir, const std::string& problem)
{
    std::error_code ignored;
    fs::remove(evaluator::WorkArea::create_below(work_dir, problem), ignored);
}

fs::path canonical_path(const fs::path& path)
{
    std::error_code error;
    const fs::path real = fs::weakly_canonical(fs::absolute(path), error);
    return error ? path : real;
}

Part plan_part(const SearchRequest& request, const ResolvedProblem& resolved, Listener& listener)
{
    Part part{resolved.problem.name, resolved.problem.definition, plan_search(request, resolved, listener)};
    part.plan.work_folder = resolved.procedure.table ? fs::path() : canonical_path(request.work_dir);
    return part;
}

void announce(const results::Writer& writer, const Campaign& campaign, Listener& listener)
{
    if (writer.caution()) {
        listener.on_note(*writer.caution());
    }
    const std::optional<std::time_t>& until = campaign.campaign_limits.until;
    if (until && *until <= std::time(nullptr)) {
        listener.on_note(fmt::format("The deadline, {}, has passed. To search on, give a later --until.",
                                     support::format_local_time(*until)));
    } else if (campaign.parts.size() > 1) {
        listener.on_note(
            fmt::format("{} problems share {}.", campaign.parts.size(), describe(campaign.campaign_limits)));
    } else if (until) {
        listener.on_note(fmt::format("The deadline is {}.", support::format_local_time(*until)));
    }
}

/// `take` gets each problem once it has passed the checks.
Campaign plan_campaign(const CampaignRequest& request, Listener& listener,
                       const std::function<void(ResolvedProblem)>& take)
{
    const results::Plan& plan = request.search.plan;
    std::vector<problems::Definition> definitions = request.definitions();
    if (plan.budget && *plan.budget < definitions.size()) {
        throw support::InputError(fmt::format("--budget {} is for all {} problems together; give a larger one",
                                              *plan.budget, definitions.size()));
    }
    Campaign campaign{.campaign_limits = {plan.budget, plan.seconds, request.until}};
    for (problems::Definition& definition : definitions) {
        ResolvedProblem resolved = evaluator::resolve(std::move(definition));
        require_distinct(campaign, resolved.problem);
        campaign.parts.push_back(plan_part(request.search, resolved, listener));
        require_valid_configuration(resolved.problem);
        take(std::move(resolved));
    }
    return campaign;
}

} // namespace

std::vector<problems::Definition> CampaignRequest::definitions() const
{
    std::vector<problems::Definition> all;
    for (const fs::path& file : problems) {
        std::ranges::move(problems::load_variants(file, variants), std::back_inserter(all));
    }
    const auto is_variant = [](const problems::Definition& one) { return !problems::variant_of(one).empty(); };
    if (!variants.empty() && std::none_of(all.begin(), all.end(), is_variant)) {
        throw support::InputError(
            fmt::format(R"({}: has no "variants"; add them, or leave out --variant)", problems.front().string()));
    }
    return all;
}

void check_campaign(const CampaignRequest& request, Listener& listener, std::optional<std::size_t> job_nodes)
{
    plan_campaign(request, listener, [&](const ResolvedProblem& resolved) {
        if (job_nodes) {
            require_fit(resolved, request.search.plan.nodes, *job_nodes);
        }
    });
}

CampaignSummary run_campaign(const CampaignRequest& request, SearchContext context)
{
    std::optional<ResolvedProblem> first;
    Campaign campaign = plan_campaign(request, context.listener, [&](ResolvedProblem resolved) {
        // Later problems choose their target again when their turn comes, and print their notes then.
        Listener silent;
        choose_target(resolved, {request.search.plan.nodes, request.search.work_dir},
                      {first ? silent : context.listener, context.interrupt});
        if (!first) {
            first.emplace(std::move(resolved));
        } else if (resolved.procedure.table) {
            const TableExecutor must_be_readable(*resolved.procedure.table, resolved.problem);
        }
    });
    results::Writer writer(request.search.database, &context.interrupt);
    for (const Part& part : campaign.parts) {
        if (!part.plan.work_folder.empty()) {
            require_work_dir(request.search.work_dir, part.name);
        }
    }
    announce(writer, campaign, context.listener);
    return CampaignScheduler(writer, std::move(campaign), context).run({.first = std::move(first)});
}

CampaignSummary resume(const ResumeRequest& request, SearchContext context)
{
    require_database(request.database);
    results::Writer writer(request.database, &context.interrupt);
    auto [campaign, only] = find_resumable(writer.reader(), request);
    for (std::size_t position = 0; position < campaign.parts.size(); ++position) {
        Part& part = campaign.parts[position];
        if (only.value_or(position) == position) {
            apply_overrides(part.plan, request);
            if (request.work_dir && !part.plan.work_folder.empty()) {
                require_work_dir(*request.work_dir, part.name);
                part.plan.work_folder = canonical_path(*request.work_dir);
            }
        }
    }
    CampaignScheduler scheduler(writer, std::move(campaign), context);
    CampaignScheduler::Options options = scheduler.prepare_resume(request.limits, only);
    announce(writer, scheduler.campaign(), context.listener);
    return scheduler.run(std::move(options));
}

std::string describe(const results::CampaignLimits& campaign_limits)
{
    std::vector<std::string> limits;
    if (campaign_limits.budget) {
        limits.push_back(support::count_of(*campaign_limits.budget, "evaluation"));
    }
    if (campaign_limits.seconds) {
        limits.push_back(support::format_duration(*campaign_limits.seconds));
    }
    if (campaign_limits.until) {
        limits.push_back("the time until " + support::format_local_time(*campaign_limits.until));
    }
    return limits.empty() ? "no limit" : support::join(limits, " or ");
}

} // namespace lamarck::search
