#include "knowledge/aspects/sources.hpp"

#include "analysis/relevance/relevance_file.hpp"
#include "problems/file/proxies.hpp"
#include "problems/file/variants.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::knowledge {
namespace fs = std::filesystem;
using support::in_quotes;
namespace {

constexpr std::size_t k_most_relevance_files = 500;

Aspects aspects_in_name_of(const fs::path& file, const std::vector<std::string>& names)
{
    const std::vector<std::string> values = support::split_words(support::replace_all(file.stem().native(), "_", " "));
    if (values.size() != names.size()) {
        throw support::InputError(fmt::format(
            "{0}: its aspects are unknown; give them as {0}:dimension=2D,platform=xeon, or name the {1} of the file's "
            "name ({2}) with --aspect-names",
            file.string(), support::count_of(values.size(), "part"), support::join(values, ", ")));
    }
    Aspects aspects;
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (!aspects.emplace(names[index], values[index]).second) {
            throw support::InputError(fmt::format("--aspect-names has {} twice; keep one", in_quotes(names[index])));
        }
    }
    return aspects;
}

std::size_t colon_before_aspects(const std::string& given)
{
    std::error_code ignored;
    return fs::exists(given, ignored) ? std::string::npos : given.rfind(':', given.find('='));
}

Profile profile_from_file(const std::string& given, const std::vector<std::string>& names)
{
    const std::size_t colon = colon_before_aspects(given);
    const fs::path file = given.substr(0, colon);
    const analysis::Relevance relevance = analysis::read_relevance(file);
    return profile_of(file.string(),
                      colon == std::string::npos ? aspects_in_name_of(file, names)
                                                 : problems::parse_aspects(given.substr(colon + 1)),
                      relevance);
}

} // namespace

std::string AspectInputs::platform_meant_by(const std::string& part) const
{
    std::set<std::string> fitting;
    for (const RelatedProblem& problem : related) {
        const std::string& platform = problem.selection.revision.provenance.platform;
        if (support::contains(support::to_lower(platform), support::to_lower(part))) {
            fitting.insert(platform);
        }
    }
    return fitting.size() == 1 ? *fitting.begin() : part;
}

Profiles AspectInputs::profiles() const
{
    std::vector<RelatedProblem> real = related;
    std::erase_if(real,
                  [](const RelatedProblem& one) { return problems::problem_of_proxy(one.selection.revision.name); });
    Profiles all = profiles_of(real);
    all.usable.insert(all.usable.end(), from_files.begin(), from_files.end());
    return all;
}

std::vector<fs::path> KnowledgeSources::paths() const
{
    std::vector<fs::path> found;
    found.reserve(files.size());
    for (const std::string& given : files) {
        found.emplace_back(given.substr(0, colon_before_aspects(given)));
    }
    return found;
}

AspectInputs load_aspect_inputs(const KnowledgeSources& sources)
{
    if (sources.files.size() > k_most_relevance_files) {
        throw support::InputError(fmt::format("at most {} files can be compared; name fewer", k_most_relevance_files));
    }
    AspectInputs loaded{sources.family};
    for (const std::string& given : sources.files) {
        Profile profile = profile_from_file(given, sources.aspect_names);
        if (std::any_of(loaded.from_files.begin(), loaded.from_files.end(),
                        [&](const Profile& other) { return other.label == profile.label; })) {
            throw support::InputError(profile.label + ": is given twice, and would confirm itself; give it once");
        }
        loaded.from_files.push_back(std::move(profile));
    }
    if (!sources.database.empty()) {
        loaded.loader = std::make_unique<FamilyLoader>(sources.family);
        FamilyLoader& loader = *loaded.loader;
        const results::Reader& reader = loader.open(sources.database);
        loaded.other_families = loader.choose_family(reader);
        loader.add_related(reader, {.keeps_copies = true});
        loaded.family = loader.family().name;
        loaded.related = std::move(loader.family().related);
    }
    return loaded;
}

} // namespace lamarck::knowledge
