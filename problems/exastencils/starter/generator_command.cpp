#include "problems/exastencils/starter/generator_command.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace lamarck::problems {
namespace fs = std::filesystem;
namespace {

std::string escaped(std::string_view text)
{
    return support::replace_all(support::replace_all(text, "{", "{{"), "}", "}}");
}

std::string anchored(const StarterRequest& request, const fs::path& path)
{
    return "{problem_dir}/" + escaped(path_from_output(request, path));
}

/// A class path may end in a wildcard.
bool is_relative_path(const fs::path& path)
{
    std::error_code ignored;
    return !path.empty() && path.is_relative() &&
           fs::exists(path.filename() == "*" ? path.parent_path() / "." : path, ignored);
}

/// Anchors the relative paths in a word or class path, since each evaluation runs in a folder of its own.
std::string anchor_paths(const StarterRequest& request, std::string_view word, bool is_program)
{
    std::vector<std::string> parts;
    for (std::size_t start = 0; start <= word.size();) {
        const std::size_t end = std::min(word.find(':', start), word.size());
        const std::string_view part = word.substr(start, end - start);
        const bool is_path = (!is_program || support::contains(part, "/")) && is_relative_path(part);
        parts.push_back(is_path ? anchored(request, part) : escaped(part));
        start = end + 1;
    }
    return support::join(parts, ":");
}

std::string default_class_path(const StarterRequest& request, SpaceBuilder& builder)
{
    for (const fs::path& below : {request.settings, fs::current_path() / "file"}) {
        for (const fs::path& folder : folders_above(below)) {
            const fs::path jar = folder / "Compiler/Compiler.jar";
            if (std::error_code ignored; fs::is_regular_file(jar, ignored)) {
                return anchored(request, jar) + ":" + anchored(request, folder / "Compiler/lib");
            }
        }
    }
    builder.note("no Compiler/Compiler.jar was found: replace /path/to/ExaStencils under \"generator\"");
    return "/path/to/ExaStencils/Compiler/Compiler.jar:/path/to/ExaStencils/Compiler/lib";
}

} // namespace

std::string path_from_output(const StarterRequest& request, const fs::path& path)
{
    // A file that is a link keeps its place, since its imports start there.
    const fs::path full = fs::absolute(path);
    const fs::path real =
        fs::is_directory(full) ? fs::canonical(full) : fs::weakly_canonical(full.parent_path()) / full.filename();
    return real.lexically_relative(fs::weakly_canonical(fs::absolute(request.output).parent_path()));
}

std::vector<Value> generator_command(const StarterRequest& request, SpaceBuilder& builder)
{
    if (request.generator.empty()) {
        // A run is too short for parallel garbage collection to pay, and for optimising any but the hottest methods.
        return {Value("java"),
                Value("-XX:+UseSerialGC"),
                Value("-Xmn512m"),
                Value("-XX:Tier4InvocationThreshold=100000"),
                Value("-XX:Tier4MinInvocationThreshold=50000"),
                Value("-XX:Tier4CompileThreshold=200000"),
                Value("-XX:Tier4BackEdgeThreshold=400000"),
                Value("-cp"),
                Value(default_class_path(request, builder)),
                Value("Main")};
    }
    std::vector<Value> command;
    command.reserve(request.generator.size());
    for (const std::string& word : request.generator) {
        command.emplace_back(anchor_paths(request, word, command.empty()));
    }
    return command;
}

} // namespace lamarck::problems
