#include "tools/flags/starts.hpp"

#include "support/formats/json_field.hpp"

namespace lamarck::tools::flags {
using namespace project;
using problems::Assignment;
using problems::Value;
using support::Json;
namespace {

Json::Array values_of(const SearchSpace& space, const std::string& name)
{
    const Json* parameter = space.parameters.find(name);
    const Json* list =
        parameter != nullptr && parameter->as<Json::Object>() != nullptr ? parameter->find("values") : parameter;
    return list != nullptr ? *list->as<Json::Array>() : Json::Array();
}

/// With the parameter's first value after the baseline's, if the space has it.
Assignment switched_on(Assignment start, const SearchSpace& space, const std::string& name)
{
    if (const Json::Array values = values_of(space, name); values.size() > 1) {
        start.set(name, Value(*values[1].as<std::string>()));
    }
    return start;
}

} // namespace

std::vector<Assignment> expert_starts(const SearchSpace& space, const ProgramSetup& setup)
{
    std::vector<Assignment> starts;
    for (const Compiler& compiler : setup.compilers()) {
        const std::string prefix = parameter_prefix(setup, compiler);
        Assignment start;
        // What the baseline leaves open would be drawn at random.
        for (const auto& [name, parameter] : *space.parameters.as<Json::Object>()) {
            if (!prefix.empty() && name.starts_with(prefix)) {
                start.set(name, Value("default"));
            }
        }
        if (!setup.other_compilers.empty()) {
            start.set("compiler", Value(compiler.name()));
        }
        if (space.parameters.find("level") != nullptr) {
            start.set("level", Value("-O3"));
        }
        start = switched_on(start, space, prefix + "arch");
        if (!start.get(prefix + "arch").is_none() && space.parameters.find(prefix + "vector_width") != nullptr) {
            start.set(prefix + "vector_width", Value("default"));
        }
        starts.push_back(std::move(start));
    }
    const Assignment first = starts.front();
    for (std::size_t index = 0, count = starts.size(); index < count && space.parameters.find("pgo") != nullptr;
         ++index) {
        starts.push_back(switched_on(starts[index], space, "pgo"));
    }
    starts.push_back(switched_on(switched_on(first, space, "lto"), space, "pgo"));
    const Json::Array allocators = values_of(space, "allocator");
    for (std::size_t index = 1; index < allocators.size(); ++index) {
        starts.push_back(first);
        starts.back().set("allocator", Value(*allocators[index].as<std::string>()));
    }
    return starts;
}

} // namespace lamarck::tools::flags
