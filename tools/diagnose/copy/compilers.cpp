#include "tools/diagnose/copy/compilers.hpp"

#include "evaluator/process/environment.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tools/diagnose/assets/assets.hpp"
#include "tools/project/compiler_wrappers.hpp"
#include "tools/project/stage_json.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

namespace lamarck::tools::diagnose {
using namespace project;
namespace fs = std::filesystem;
using support::Json;
namespace {

constexpr std::string_view k_named_folder = "named-compilers";

/// For a wrapper whose folder lies beside the script `compile`.
std::string wrapper_body(std::string_view compiler)
{
    return fmt::format("exec \"${{0%/*/*}}/compile\" {} \"$@\"\n", support::shell_quote(compiler));
}

/// Returns the PATH that the stage had, as a template.
std::string put_on_path(Json& stage, std::string_view subfolder)
{
    const Json* own = section_of(stage, "env").find("PATH");
    std::string path =
        own != nullptr && own->as<std::string>() != nullptr ? *own->as<std::string>() : as_template(inherited_path());
    set_stage_variable(stage, "PATH", fmt::format("{{problem_dir}}/{}:{}", subfolder, path));
    return path;
}

bool is_compiler(const fs::path& file)
{
    std::error_code ignored;
    return is_compiler_name(file.filename()) && fs::is_regular_file(file, ignored) && ::access(file.c_str(), X_OK) == 0;
}

/// The path of a compiler that starts at this slash; empty if there is none, or if a name could not take its place.
std::string_view compiler_at(std::string_view text, std::size_t at)
{
    const std::string_view before = text.substr(0, at);
    if (at > 0 && !support::contains(" \t\n\"'`=;&|(@-", before.substr(at - 1))) {
        return {};
    }
    const std::string_view words = before.substr(0, before.find_last_not_of(" \t\"'") + 1);
    for (const std::string_view test : {" -x", " -e", " -f", "wildcard", "EXISTS", "dirname", "realpath", "(dir"}) {
        if (words.ends_with(test)) {
            return {};
        }
    }
    // Within quotes or an argument of its own, a path may have spaces.
    for (const std::string_view ends : {" \t\r\n\"'`;&|)}", "\r\n\"'"}) {
        const std::string_view path = text.substr(at, text.find_first_of(ends, at) - at);
        if (is_compiler(path)) {
            return path;
        }
    }
    return {};
}

} // namespace

void wrap_compilers(Json& stage, const fs::path& folder)
{
    write_script(folder / "compile", k_compile_sh.text);
    write_wrappers(folder / "compilers", put_on_path(stage, "compilers"), wrapper_body);
    set_stage_variable(stage, "LAMARCK_FOLDER", "{work_dir}");
    // A ccache in front of the script would not see the flags that the script adds.
    set_stage_variable(stage, "CCACHE_DISABLE", "1");
    if (auto* words = stage.find("run") != nullptr ? stage.find("run")->as<Json::Array>() : nullptr) {
        const auto* program = words->front().as<std::string>();
        if (program != nullptr && support::contains(*program, "/") && is_compiler_name(fs::path(*program).filename())) {
            words->insert(words->begin(), "{problem_dir}/compile");
        }
    }
}

NamedCompilers::NamedCompilers(const fs::path& folder) : m_folder(folder / k_named_folder) {}

bool NamedCompilers::is_any_in(std::string_view text)
{
    auto at = text.find('/');
    while (at != std::string_view::npos && compiler_at(text, at).empty()) {
        at = text.find('/', at + 1);
    }
    return at != std::string_view::npos;
}

std::string NamedCompilers::replace_in(std::string_view text)
{
    std::string result;
    std::size_t done = 0;
    for (auto at = text.find('/'); at != std::string_view::npos; at = text.find('/', std::max(at + 1, done))) {
        if (const std::string_view path = compiler_at(text, at); !path.empty()) {
            result.append(text.substr(done, at - done)).append(wrapper_for(path));
            done = at + path.size();
        }
    }
    return result.append(text.substr(done));
}

void NamedCompilers::apply_to(const std::vector<Json*>& stages)
{
    const evaluator::Environment inherited = evaluator::current_environment();
    for (const char* name : {"CC", "CXX", "FC", "F77", "F90", "MPICC", "MPICXX", "MPIFC", "MPIF90"}) {
        const std::string value = evaluator::get_variable(inherited, name).value_or("");
        const std::string replaced = replace_in(value);
        for (Json* stage : stages) {
            if (replaced != value && section_of(*stage, "env").find(name) == nullptr) {
                set_stage_variable(*stage, name, as_template(replaced));
            }
        }
    }
    if (fs::exists(m_folder)) {
        for (Json* stage : stages) {
            put_on_path(*stage, k_named_folder);
        }
    }
}

std::string NamedCompilers::wrapper_for(std::string_view path)
{
    // CMake would take a prefix for that of a cross toolchain.
    std::string name = fmt::format("{}-at{:.8}", fs::path(path).filename().native(), support::digest_of(path).hex());
    // A driver like mpif90 may call this wrapper, with arguments that have been through `compile` already.
    write_script(m_folder / name, fmt::format("#!/bin/sh\n[ -z \"$LAMARCK_COMPILING\" ] || exec {} \"$@\"\n{}",
                                              support::shell_quote(path), wrapper_body(path)));
    return name;
}

} // namespace lamarck::tools::diagnose
