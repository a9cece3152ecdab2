#include "cli/recipe.hpp"

#include "cli/answers.hpp"
#include "cli/output.hpp"
#include "service/flags/recipe.hpp"

namespace lamarck::cli {

void print_recipe(const service::Standing& standing)
{
    if (const auto recipe = service::flags::recipe_of(standing)) {
        print("Build from scratch with:\n  " + recipe->build + "\nRun with:\n  " + recipe->run);
    }
}

int report_with_recipe(const std::filesystem::path& database, const service::Conclusion& conclusion, bool as_json)
{
    const int status = report_conclusion(database, conclusion, as_json);
    if (!as_json) {
        print_recipe(
            service::find_standing_of(results::Snapshot(database).reader(), conclusion.revision, conclusion.search));
    }
    return status;
}

} // namespace lamarck::cli
