#include "knowledge/recommend/variant_advice.hpp"

#include "knowledge/recommend/family_databases.hpp"
#include "problems/file/proxies.hpp"
#include "problems/file/variants.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::knowledge {
namespace fs = std::filesystem;
using support::Json;
namespace {

void require_known_aspects(const FamilyListing& family, const Aspects& aspects)
{
    for (const auto& [name, values] : family.grid) {
        const auto chosen = aspects.find(name);
        if (chosen == aspects.end() ||
            (!support::is_among(chosen->second, values) && !(as_numbers(values) && as_numbers({chosen->second})))) {
            throw support::InputError(fmt::format("{}: give {}one of: {}", name,
                                                  as_numbers(values) ? "a number, such as " : "",
                                                  support::join(values, ", ")));
        }
    }
    for (const auto& [name, value] : aspects) {
        if (!family.grid.contains(name)) {
            throw support::InputError(fmt::format("the family {} has no aspect {}; leave it out",
                                                  support::in_quotes(family.name), support::in_quotes(name)));
        }
    }
}

std::optional<evaluator::ResolvedProblem> problem_in_files(const FamilyListing& family, const Aspects& aspects)
{
    for (const fs::path& file : family.files) {
        try {
            problems::Definition definition =
                problems::load_definition(file, problems::open_variants_among(aspects, file));
            if (problems::has_aspects(problems::read_problem(definition).aspects, aspects)) {
                return evaluator::resolve(std::move(definition));
            }
        } catch (const support::InputError&) {
            // Another file may have this variant, and the stored problems can stand in.
            continue;
        }
    }
    return std::nullopt;
}

VariantAdvice advise_from_stored(const results::Reader& reader, const std::string& family, const Aspects& aspects)
{
    std::vector<RelatedProblem> related = related_problems(reader, family);
    if (related.empty()) {
        throw TooLittleKnown(fmt::format("No trial of the family {} has worked yet.", support::in_quotes(family)));
    }
    VariantAdvice advice{problems::read_problem(nearest_definition(related, aspects))};
    Evidence evidence{advice.problem, related.front().selection.revision.provenance.platform};
    advice.problem.name = problems::spell_aspects(aspects);
    for (RelatedProblem& one : related) {
        if (!evidence.own && one.selection.revision.provenance.platform == evidence.platform &&
            !problems::problem_of_proxy(one.selection.revision.name) && problems::has_aspects(one.aspects, aspects)) {
            advice.problem.name = one.selection.revision.name;
            evidence.own = std::move(one);
        } else {
            evidence.related.push_back(std::move(one));
        }
    }
    advice.suggestion = suggest(evidence, {});
    return advice;
}

} // namespace

std::vector<FamilyListing> list_families(const results::Reader& reader, std::vector<fs::path> files)
{
    std::map<std::string, std::vector<Aspects>> aspects;
    std::map<std::string, std::vector<fs::path>> defining;
    std::vector<fs::path> all;
    each_latest_revision(reader, true, [&](const results::Revision& revision) {
        const problems::Problem problem = results::select_revision(reader, revision).problem;
        aspects[problem.family].push_back(problem.aspects);
        all.push_back(problem.definition.file);
        return true;
    });
    std::move(files.begin(), files.end(), std::back_inserter(all));
    std::set<fs::path> seen;
    for (const fs::path& file : all) {
        try {
            for (problems::Definition& definition :
                 seen.insert(file).second ? problems::load_variants(file) : std::vector<problems::Definition>()) {
                const problems::Problem problem = problems::read_problem(std::move(definition));
                if (const auto family = aspects.find(problem.family); family != aspects.end()) {
                    family->second.push_back(problem.aspects);
                    if (std::vector<fs::path>& known = defining[problem.family];
                        known.empty() || known.back() != file) {
                        known.push_back(file);
                    }
                }
            }
        } catch (const support::InputError&) {
            // An imported problem has no file, and a merged one's is elsewhere.
            continue;
        }
    }
    std::vector<FamilyListing> families;
    families.reserve(aspects.size());
    for (auto& [name, members] : aspects) {
        std::sort(members.begin(), members.end());
        families.push_back({name, grid_of(members), defining[name]});
    }
    return families;
}

Json VariantAdvice::json() const
{
    Json json = suggestion.json(problem.space);
    json.set("problem", problem.name);
    json.set("config", problem.space.searched(suggestion.choice.configuration).json());
    json.set("knowledge", generation ? generation->json() : Json::object({{"missing", why_not_generated}}));
    return json;
}

VariantAdvice advise(const results::Reader& reader, const FamilyListing& family, const Aspects& aspects)
{
    require_known_aspects(family, aspects);
    const auto resolved = problem_in_files(family, aspects);
    VariantAdvice advice = resolved
                               ? VariantAdvice{resolved->problem, true,
                                               suggest(FamilyDatabases(*resolved, reader.file(), {}).evidence(), {})}
                               : advise_from_stored(reader, family.name, aspects);
    GenerationRequest request{.sources = {reader.file(), family.name}};
    if (resolved) {
        request.problem = resolved->problem.definition.file;
        request.variant = problems::open_variants_among(aspects, request.problem);
    } else {
        request.aspects = aspects;
    }
    try {
        advice.generation = generate_for(request);
    } catch (const support::Failure& lack) {
        advice.why_not_generated = lack.what();
    }
    return advice;
}

} // namespace lamarck::knowledge
