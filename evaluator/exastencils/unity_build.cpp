#include "evaluator/exastencils/unity_build.hpp"

#include "support/text.hpp"

#include <fstream>

#include <fmt/core.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view k_objects = "ALL_OBJ =";

std::vector<std::string> objects_of(const fs::path& makefile)
{
    std::ifstream lines(makefile);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with(k_objects)) {
            return support::split_words(line.substr(k_objects.size()));
        }
    }
    return {};
}

} // namespace

std::optional<UnityBuild> unity_build(StagePlan make, const fs::path& folder)
{
    if (make.arguments.empty() || fs::path(make.arguments.front()).filename() != "make") {
        return std::nullopt;
    }
    const fs::path generated = folder / make.stage->folder;
    std::string objects = "ALL_OBJ=all_sources.o";
    std::string includes;
    std::size_t sources = 0;
    for (const std::string& object : objects_of(generated / "Makefile")) {
        const fs::path source = fs::path(object).replace_extension("cpp");
        if (std::error_code ignored; fs::is_regular_file(generated / source, ignored)) {
            includes += fmt::format("#include \"{}\"\n", source.native());
            ++sources;
        } else {
            objects += " " + object;
        }
    }
    make.arguments.push_back(std::move(objects));
    make.files.emplace_back("all_sources.cpp", std::move(includes));
    return sources > 1 ? std::optional(UnityBuild{std::move(make), sources}) : std::nullopt;
}

} // namespace lamarck::evaluator
