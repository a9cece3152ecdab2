#include "evaluator/process/environment.hpp"

#include <algorithm>

#include <sys/stat.h>
#include <unistd.h>

namespace lamarck::evaluator {
namespace {

bool defines(std::string_view entry, std::string_view name)
{
    return entry.starts_with(name) && entry.substr(name.size()).starts_with('=');
}

bool is_executable_file(const std::string& path)
{
    struct stat status {};
    return ::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && ::access(path.c_str(), X_OK) == 0;
}

} // namespace

Environment current_environment()
{
    Environment environment;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        environment.emplace_back(*entry);
    }
    return environment;
}

Environment stage_environment()
{
    Environment environment = current_environment();
    // LC_ALL would override LC_NUMERIC, so it moves to LANG, which still decides every other category.
    if (const auto all = get_variable(environment, "LC_ALL"); all && !all->empty()) {
        std::erase_if(environment, [](const std::string& entry) { return entry.starts_with("LC_"); });
        set_variable(environment, "LANG", all);
    }
    set_variable(environment, "LC_NUMERIC", "C");
    return environment;
}

std::optional<std::string> get_variable(const Environment& environment, std::string_view name)
{
    const auto found =
        std::find_if(environment.begin(), environment.end(), [&](const std::string& e) { return defines(e, name); });
    return found == environment.end() ? std::nullopt : std::optional(found->substr(name.size() + 1));
}

void set_variable(Environment& environment, std::string_view name, const std::optional<std::string>& value)
{
    std::erase_if(environment, [&](const std::string& entry) { return defines(entry, name); });
    if (value) {
        environment.push_back(std::string(name) + "=" + *value);
    }
}

void remove_variables(Environment& environment, std::span<const std::string_view> starts)
{
    std::erase_if(environment, [&](const std::string& entry) {
        return std::any_of(starts.begin(), starts.end(),
                           [&](std::string_view start) { return entry.starts_with(start); });
    });
}

std::optional<std::string> find_program(const std::string& name, const Environment& environment)
{
    if (name.find('/') != std::string::npos) {
        return name;
    }
    const std::string path = get_variable(environment, "PATH").value_or("/usr/local/bin:/usr/bin:/bin");
    for (std::size_t start = 0; start < path.size();) {
        const std::size_t end = std::min(path.find(':', start), path.size());
        std::string candidate = path.substr(start, end - start) + "/" + name;
        if (candidate.starts_with('/') && end > start && is_executable_file(candidate)) {
            return candidate;
        }
        start = end + 1;
    }
    return std::nullopt;
}

} // namespace lamarck::evaluator
