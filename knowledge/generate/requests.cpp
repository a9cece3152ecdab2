#include "knowledge/generate/requests.hpp"

#include "evaluator/problem/resolved_problem.hpp"
#include "knowledge/generate/narrowing.hpp"
#include "knowledge/generate/variant_grid.hpp"
#include "knowledge/transfer/value_evidence.hpp"
#include "problems/file/proxies.hpp"
#include "problems/file/variants.hpp"
#include "support/error.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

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

std::string first_label(const Profiles& profiles)
{
    return profiles.usable.empty() ? "" : profiles.usable.front().label;
}

[[noreturn]] void fail_for_lack_of_problems(std::string_view need, const AspectInputs& loaded, const std::string& only,
                                            const std::vector<std::string>& shortages)
{
    std::string message = fmt::format("{}, and there is {}", need, only.empty() ? "none" : "only " + only);
    message += fmt::format(R"(. Tune problems that have {} and differ in their "aspects", or give .relevance files.)",
                           loaded.family.empty() ? "one family" : "the family " + support::in_quotes(loaded.family));
    if (!loaded.other_families.empty()) {
        message += fmt::format("\nThe database has other families: {}.", support::join(loaded.other_families, ", "));
    }
    for (const std::string& shortage : shortages) {
        message += "\n" + shortage;
    }
    throw support::Failure(message);
}

Aspects aspects_to_generate_for(const GenerationRequest& request,
                                const std::optional<evaluator::ResolvedProblem>& resolved, const AspectInputs& loaded)
{
    Aspects aspects = request.aspects;
    if (const auto platform = aspects.find("platform"); platform != aspects.end()) {
        platform->second = loaded.platform_meant_by(platform->second);
    }
    if (resolved) {
        aspects.insert(resolved->problem.aspects.begin(), resolved->problem.aspects.end());
        aspects.emplace("platform", resolved->provenance.platform);
    }
    return aspects;
}

/// Takes them out of the related problems. Under other aspects, they count as those of a related problem.
std::optional<RelatedProblem> take_own_results(AspectInputs& loaded, const std::string& name, Aspects aspects)
{
    if (const auto platform = aspects.find("platform");
        platform != aspects.end() && platform->second == problems::k_unknown_platform) {
        aspects.erase(platform);
    }
    const auto own = std::find_if(loaded.related.begin(), loaded.related.end(), [&](const RelatedProblem& problem) {
        return problem.selection.revision.name == name && problem.aspects == aspects;
    });
    if (own == loaded.related.end()) {
        return std::nullopt;
    }
    std::optional taken(std::move(*own));
    loaded.related.erase(own);
    return taken;
}

GenerationModel model_for(const GenerationRequest& request)
{
    const bool needs_rules = request.classes || !request.sources.files.empty();
    if (needs_rules && request.model == GenerationModel::family) {
        throw support::InputError(
            "--classes and .relevance files are for --model thesis; leave them out, or choose that");
    }
    return request.model.value_or(needs_rules ? GenerationModel::thesis : GenerationModel::family);
}

/// What both models start from.
struct GenerationTarget {
    std::string name;
    Aspects aspects;
    std::optional<problems::Problem> problem; ///< Nothing without a problem file.
    std::optional<RelatedProblem> own;
};

void write_generation(Generation& generation, problems::FixedParameters values, const problems::Space* space,
                      const GenerationTarget& target, const GenerationRequest& request)
{
    generation.fixed =
        write_fixed(std::move(values), space, target.problem ? &*target.problem : nullptr, request.output,
                    fmt::format("Generated for {} from its aspects, without a measurement.", generation.name));
}

std::string need_of_two(const GenerationTarget& target)
{
    return fmt::format("knowledge for {} needs two related problems with enough results", target.name);
}

Generation generate_by_rules(const GenerationRequest& request, const GenerationTarget& target,
                             const AspectInputs& loaded)
{
    const problems::Space* space = target.problem ? &target.problem->space : nullptr;
    const Profiles profiles = loaded.profiles();
    Generation generation{GenerationModel::thesis, target.name,
                          generate_knowledge(attribute(profiles.usable), target.aspects, space)};
    std::vector<std::string>& gaps = generation.generated.gaps;
    gaps.insert(gaps.begin(), profiles.shortages.begin(), profiles.shortages.end());
    const problems::Assignment values = generation.generated.values(request.classes.value_or(k_last_relevant_rank));
    if (values.empty() && profiles.usable.size() < 2) {
        fail_for_lack_of_problems(need_of_two(target), loaded, first_label(profiles), profiles.shortages);
    }
    write_generation(generation, values, space, target, request);
    if (space != nullptr && !values.empty()) {
        support::Random random(1);
        generation.configuration =
            space->searched(problems::complete(*space, values, target.problem->baseline, random));
    }
    return generation;
}

/// Points go by gain, with nine for the largest, and ranks by points as in the thesis.
std::vector<GeneratedKnowledge::Entry> ranked_assignments(const FamilyModel& model,
                                                          std::span<const RelatedProblem> related)
{
    const std::vector<ValueEvidence> values = evidence_for_values(model, related);
    std::vector<GeneratedKnowledge::Entry> entries;
    for (const ValueEvidence& one : values) {
        const double points = std::ceil(9 * one.gain / values.front().gain);
        const int rank = points >= 8 ? 1 : points >= 5 ? 2 : 3;
        const Certainty certainty = !one.aspect || one.agreeing.empty() ? Certainty::doubtful
                                    : one.agreeing.size() > 1           ? Certainty::confirmed
                                                                        : Certainty::single;
        entries.push_back({{{one.name, one.value, rank}, certainty, one.agreeing, one.opposing, one.able}, one.aspect});
    }
    return entries;
}

GeneratedKnowledge knowledge_of(const FamilyModel& model, const GenerationTarget& target,
                                std::span<const RelatedProblem> related)
{
    GeneratedKnowledge generated{.aspects = target.aspects, .entries = ranked_assignments(model, related)};
    for (const Source& source : model.sources().all()) {
        generated.related.push_back(source.label);
    }
    for (const auto& [name, value] : model.position().aspects) {
        const Aspects wanted{{name, value}};
        if (name != problems::k_proxy_aspect &&
            std::none_of(related.begin(), related.end(),
                         [&](const RelatedProblem& one) { return problems::has_aspects(one.aspects, wanted); })) {
            generated.unseen.emplace(name, value);
        }
    }
    const std::vector<std::string> shortages = shortages_of(related);
    generated.gaps.insert(generated.gaps.end(), shortages.begin(), shortages.end());
    if (!generated.unseen.empty()) {
        generated.gaps.push_back(fmt::format("No related problem has {}, so the nearest ones stand in.",
                                             describe_aspects(generated.unseen)));
    }
    return generated;
}

std::vector<Aspects> listed_variants(const std::filesystem::path& file)
{
    std::vector<Aspects> listed;
    for (const problems::Definition& variant :
         file.empty() ? std::vector<problems::Definition>() : problems::load_variants(file)) {
        listed.push_back(problems::variant_of(variant));
    }
    return listed;
}

Generation generate_by_model(const GenerationRequest& request, GenerationTarget target, AspectInputs& loaded)
{
    if (!target.problem && !loaded.related.empty()) {
        target.problem = problems::read_problem(nearest_definition(loaded.related, target.aspects));
        target.problem->name = target.name;
    }
    std::unique_ptr<FamilyModel> model;
    if (target.problem) {
        target.problem->aspects = target.aspects;
        const auto platform = target.aspects.find("platform");
        model =
            FamilyModel::of(*target.problem, platform == target.aspects.end() ? "" : platform->second, loaded.related);
    }
    std::vector<Source> real = model ? model->sources().all() : std::vector<Source>();
    std::erase_if(real, [](const Source& one) { return problems::problem_of_proxy(one.position.name); });
    if (real.size() < 2) {
        fail_for_lack_of_problems(need_of_two(target), loaded, real.empty() ? "" : real.front().label,
                                  shortages_of(loaded.related));
    }
    Generation generation{GenerationModel::family, target.name, knowledge_of(*model, target, loaded.related)};
    const auto best = target.own ? results::best_trial(*target.own->reader, target.own->selection) : std::nullopt;
    Narrowing narrowing = narrow(*model, best ? results::configuration_of(*best, *target.problem) : std::nullopt);
    write_generation(generation, std::move(narrowing.fixed_parameters), &target.problem->space, target, request);
    generation.configuration = target.problem->space.searched(narrowing.configuration);
    generation.expected_cost = narrowing.expected_cost;
    if (target.own) {
        loaded.related.push_back(std::move(*target.own));
    }
    generation.next_variant = most_informative_variant(*model, loaded.related, listed_variants(request.problem));
    return generation;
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
        fail_for_lack_of_problems("a comparison needs two problems with enough results", loaded, first_label(profiles),
                                  profiles.shortages);
    }
    return {attribute(std::move(profiles.usable)), std::move(profiles.shortages)};
}

const std::vector<std::string>& generation_model_names()
{
    static const std::vector<std::string> k_names{"family", "thesis"};
    return k_names;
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
        omitted.push_back(Json::object(
            {{"name", omission.entry.name}, {"value", omission.entry.json()}, {"reason", omission.reason}}));
    }
    Json json = fixed.json();
    json.set("config", configuration ? configuration->json() : Json());
    json.set("aspects", aspects_as_json(generated.aspects));
    json.set("siblings", Json::array_of(generated.related));
    json.set("assignments", std::move(entries));
    json.set("omitted", std::move(omitted));
    json.set("unseen", aspects_as_json(generated.unseen));
    json.set("gaps", Json::array_of(generated.gaps));
    json.set("model", generation_model_names()[static_cast<std::size_t>(model)]);
    json.set("expected_cost", expected_cost);
    json.set("tune_next", next_variant ? aspects_as_json(*next_variant) : Json());
    return json;
}

Generation generate_for(const GenerationRequest& request)
{
    if (request.problem.empty() && request.aspects.empty()) {
        throw support::InputError("name the problem file to generate knowledge for, or give its --aspects");
    }
    if (request.problem.empty() && !request.variant.empty()) {
        throw support::InputError("--variant chooses in a problem file; name that, or give --aspects instead");
    }
    const GenerationModel model = model_for(request);
    const auto resolved =
        request.problem.empty()
            ? std::nullopt
            : std::optional(evaluator::resolve(problems::load_definition(request.problem, request.variant)));
    require_fixed_output(request.output, {{request.sources.database}, {request.problem}, request.sources.paths()});
    KnowledgeSources sources = request.sources;
    sources.family = resolved && sources.family.empty() ? resolved->problem.family : sources.family;
    AspectInputs loaded = load_aspect_inputs(sources);
    GenerationTarget target{.aspects = aspects_to_generate_for(request, resolved, loaded)};
    target.problem = resolved ? std::optional(resolved->problem) : std::nullopt;
    target.name = resolved ? resolved->problem.name : describe_aspects(target.aspects);
    target.own = take_own_results(loaded, target.name, target.aspects);
    Generation generation = model == GenerationModel::thesis ? generate_by_rules(request, target, loaded)
                                                             : generate_by_model(request, target, loaded);
    if (target.own) {
        generation.generated.gaps.push_back(
            fmt::format("{} has results of its own, which are not used{}; `lamarck knowledge export` uses those.",
                        target.name, model == GenerationModel::family ? " except to keep its winner's values" : ""));
    }
    return generation;
}

} // namespace lamarck::knowledge
