#include "evaluator/plan/confine.hpp"

#include "evaluator/process/environment.hpp"
#include "evaluator/process/mount_aliases.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
namespace {

std::string without_links(const fs::path& path)
{
    std::error_code error;
    const fs::path real = fs::weakly_canonical(path, error);
    return ((error ? path.lexically_normal() : real) / "").parent_path();
}

Confinement render_confinement(const problems::ConfinementSpec& spec, const problems::Assignment& values)
{
    const auto path_of = [&](const std::optional<problems::Template>& text) {
        const auto path = text ? text->render(values) : std::nullopt;
        return path ? without_links(*path) : "";
    };
    Confinement confinement{available_confinement(), path_of(spec.tree), path_of(spec.copy), spec.shown};
    confinement.writable.push_back(without_links(values.get(problems::k_work_dir).str()));
    for (const std::string& path : render_arguments(spec.writable, values)) {
        confinement.writable.push_back(without_links(path));
    }
    for (const std::string& path : render_arguments(spec.read_only, values)) {
        confinement.read_only.push_back(without_links(path));
    }
    for (const auto& [place, source] : spec.mounts) {
        confinement.mounts[path_of(place)] = path_of(source);
    }
    for (std::string& alias : mount_aliases(confinement.protected_paths())) {
        confinement.read_only.push_back(std::move(alias));
    }
    return confinement;
}

/// The first at or below `path` that the user may write.
std::optional<fs::path> find_writable(const Confinement& confinement, const fs::path& path)
{
    std::error_code ignored;
    if (confinement.is_writable(path.native()) || fs::is_symlink(path, ignored)) {
        return std::nullopt;
    }
    if (::access(path.c_str(), W_OK) == 0) {
        return path;
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(path, ignored)) {
        if (auto found = find_writable(confinement, entry.path())) {
            return found;
        }
    }
    return std::nullopt;
}

void require_unwritable(const Confinement& confinement)
{
    for (const std::string& path : confinement.protected_paths()) {
        if (const auto writable = find_writable(confinement, path)) {
            throw support::InputError(fmt::format(
                "{}: a build or a run could change it, since this kernel grants neither a mount namespace nor "
                "Landlock. Have user namespaces or Landlock enabled; or make {} read-only (chmod -R a-w; for root, a "
                "read-only mount); or work in a copy that you can spare, and give --unconfined to `flags` or "
                "`diagnose`, or remove \"confine\" from the problem file",
                writable->string(), path));
        }
    }
}

} // namespace

void add_confinement(StagePlan& plan, const problems::Assignment& values)
{
    if (!plan.stage->confinement) {
        return;
    }
    const Confinement& confinement = plan.confinement = render_confinement(*plan.stage->confinement, values);
    const std::vector<std::string> paths = confinement.protected_paths();
    if (std::count(paths.begin(), paths.end(), "/") > 0) {
        throw support::InputError(R"("confine" cannot protect all of /; name the project's folder)");
    }
    if (confinement.method == Confinement::Method::none) {
        require_unwritable(confinement);
    }
    for (std::string& product : plan.products) {
        product = confinement.actual_path(product);
    }
    if (auto folder = temporary_folder_for(confinement)) {
        plan.variables.emplace(plan.variables.begin(), "TMPDIR", std::move(folder));
    }
}

std::optional<std::string> temporary_folder_for(const Confinement& confinement)
{
    if (confinement.method == Confinement::Method::none) {
        return std::nullopt;
    }
    const std::vector<std::string> paths = confinement.protected_paths();
    const auto is_usable = [&](const std::string& name) {
        const std::string folder = without_links(name);
        return std::none_of(paths.begin(), paths.end(), [&](const std::string& path) {
            return support::lies_within(folder, path) ||
                   (confinement.method == Confinement::Method::landlock && support::lies_within(path, folder));
        });
    };
    const std::string usual = get_variable(current_environment(), "TMPDIR").value_or("");
    if (is_usable(usual.empty() ? "/tmp" : usual)) {
        return std::nullopt;
    }
    for (const char* folder : {"/tmp", "/var/tmp", "/dev/shm"}) {
        if (is_usable(folder) && ::access(folder, W_OK) == 0) {
            return folder;
        }
    }
    return confinement.writable.front();
}

} // namespace lamarck::evaluator
