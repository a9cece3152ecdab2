#include "knowledge/aspects/requests.hpp"

#include "evaluator/problem/resolved_problem.hpp"
#include "problems/file/problem_file.hpp"
#include "support/error.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::knowledge {
using support::Json;
namespace {

Json aspects_as_json(const Aspects& aspects)
{
    return Json::Object(aspects.begin(), aspects.end());
}

Json claim_as_json(const Claim& claim)
{
    return Json::object({{"name", claim.assignment.name},
                         {"value", claim.assignment.value.json()},
                         {"rank", claim.assignment.rank},
                         {"certainty", name_of(claim.certainty)},
                         {"agreeing", Json::array_of(claim.agreeing)},
                         {"opposing", Json::array_of(claim.opposing)},
                         {"far_lower", claim.far_lower},
                         {"of", claim.able}});
}

[[noreturn]] void fail_for_lack_of_problems(std::string_view need, const AspectInputs& loaded, const Profiles& profiles)
{
    std::string message = fmt::format("{}, and there is {}", need,
                                      profiles.usable.empty() ? "none" : "only " + profiles.usable.front().label);
    message += fmt::format(R"(. Tune problems that have {} and differ in their "aspects", or give .relevance files.)",
                           loaded.family.empty() ? "one family" : "the family " + support::in_quotes(loaded.family));
    if (!loaded.other_families.empty()) {
        message += fmt::format("\nThe database has other families: {}.", support::join(loaded.other_families, ", "));
    }
    for (const std::string& shortage : profiles.shortages) {
        message += "\n" + shortage;
    }
    throw support::Failure(message);
}

/// The one stored platform whose name contains `part`, or else `part`.
std::string platform_meant_by(const std::string& part, const AspectInputs& loaded)
{
    std::set<std::string> fitting;
    for (const RelatedProblem& problem : loaded.related) {
        const std::string& platform = problem.selection.revision.provenance.platform;
        if (support::contains(support::to_lower(platform), support::to_lower(part))) {
            fitting.insert(platform);
        }
    }
    return fitting.size() == 1 ? *fitting.begin() : part;
}

Aspects aspects_to_generate_for(const GenerationRequest& request,
                                const std::optional<evaluator::ResolvedProblem>& resolved, const AspectInputs& loaded)
{
    Aspects aspects = request.aspects;
    if (const auto platform = aspects.find("platform"); platform != aspects.end()) {
        platform->second = platform_meant_by(platform->second, loaded);
    }
    if (resolved) {
        aspects.insert(resolved->problem.aspects.begin(), resolved->problem.aspects.end());
        aspects.emplace("platform", resolved->provenance.platform);
    }
    return aspects;
}

/// True if there were any. Under other aspects, the problem's own results count as those of a related problem.
bool drop_own_results(AspectInputs& loaded, const std::string& name, Aspects aspects)
{
    if (const auto platform = aspects.find("platform");
        platform != aspects.end() && platform->second == problems::k_unknown_platform) {
        aspects.erase(platform);
    }
    return std::erase_if(loaded.related, [&](const RelatedProblem& problem) {
               return problem.selection.revision.name == name && problem.aspects == aspects;
           }) > 0;
}

} // namespace

Json AspectComparison::json() const
{
    Json::Array problems;
    for (const Profile& profile : attribution.profiles) {
        problems.push_back(Json::object({{"problem", profile.label}, {"aspects", aspects_as_json(profile.aspects)}}));
    }
    Json::Array aspects;
    for (const AspectKnowledge& known : attribution.aspects) {
        Json::Array claims;
        std::transform(known.claims.begin(), known.claims.end(), std::back_inserter(claims), claim_as_json);
        aspects.push_back(Json::object({{"aspects", aspects_as_json(known.aspects)},
                                        {"problems", known.problems},
                                        {"pairs", known.pairs},
                                        {"assignments", std::move(claims)},
                                        {"disputed", Json::array_of(known.disputed)}}));
    }
    return Json::object(
        {{"problems", std::move(problems)}, {"knowledge", std::move(aspects)}, {"gaps", Json::array_of(gaps)}});
}

AspectComparison compare_aspects(const KnowledgeSources& sources)
{
    const AspectInputs loaded = load_aspect_inputs(sources);
    Profiles profiles = loaded.profiles();
    if (profiles.usable.size() < 2) {
        fail_for_lack_of_problems("a comparison needs two problems with enough results", loaded, profiles);
    }
    return {attribute(std::move(profiles.usable)), std::move(profiles.shortages)};
}

Json Generation::json() const
{
    Json::Array entries;
    for (const GeneratedKnowledge::Entry& entry : generated.entries) {
        entries.push_back(claim_as_json(entry.claim));
        entries.back().set("class", entry.class_number());
        entries.back().set("from", entry.source ? aspects_as_json(*entry.source) : Json());
    }
    Json::Array omitted;
    for (const problems::Omission& omission : generated.omitted) {
        omitted.push_back(
            Json::object({{"name", omission.name}, {"value", omission.value.json()}, {"reason", omission.reason}}));
    }
    Json json = fixed.json();
    json.set("config", configuration ? configuration->json() : Json());
    json.set("aspects", aspects_as_json(generated.aspects));
    json.set("siblings", Json::array_of(generated.related));
    json.set("assignments", std::move(entries));
    json.set("omitted", std::move(omitted));
    json.set("unseen", aspects_as_json(generated.unseen));
    json.set("gaps", Json::array_of(generated.gaps));
    return json;
}

Generation generate_for(const GenerationRequest& request)
{
    if (request.problem.empty() && request.aspects.empty()) {
        throw support::InputError("name the problem file to generate knowledge for, or give its --aspects");
    }
    const auto resolved = request.problem.empty()
                              ? std::nullopt
                              : std::optional(evaluator::resolve(problems::load_definition(request.problem)));
    const problems::Problem* problem = resolved ? &resolved->problem : nullptr;
    const problems::Space* space = resolved ? &problem->space : nullptr;
    require_fixed_output(request.output, {{request.sources.database}, {request.problem}, request.sources.paths()});
    KnowledgeSources sources = request.sources;
    sources.family = resolved && sources.family.empty() ? problem->family : sources.family;
    AspectInputs loaded = load_aspect_inputs(sources);
    const Aspects aspects = aspects_to_generate_for(request, resolved, loaded);
    const std::string name = resolved ? problem->name : describe_aspects(aspects);
    const bool was_tuned = drop_own_results(loaded, name, aspects);
    Profiles profiles = loaded.profiles();
    if (was_tuned) {
        profiles.shortages.push_back(
            fmt::format("{} has results of its own, which are not used; `lamarck knowledge export` uses those.", name));
    }
    GeneratedKnowledge generated = generate_knowledge(attribute(profiles.usable), aspects, space);
    generated.gaps.insert(generated.gaps.begin(), profiles.shortages.begin(), profiles.shortages.end());
    const problems::Assignment values = generated.values(request.classes);
    if (values.empty() && profiles.usable.size() < 2) {
        fail_for_lack_of_problems(fmt::format("knowledge for {} needs two related problems with enough results", name),
                                  loaded, profiles);
    }
    Generation generation{name, std::move(generated),
                          write_fixed(values, space, request.output,
                                      fmt::format("Generated for {} from its aspects, without a measurement.", name))};
    if (resolved && !values.empty()) {
        support::Random random(1);
        generation.configuration = space->searched(problems::complete(*space, values, problem->baseline, random));
    }
    return generation;
}

} // namespace lamarck::knowledge
