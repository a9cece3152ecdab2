#include "problems/exastencils/setup.hpp"

namespace lamarck::problems {

bool is_written(const Space& space, std::string_view option)
{
    const auto slot = space.find_parameter(option);
    return !option.starts_with('_') && !(slot && space.parameters()[*slot].is_virtual);
}

std::vector<std::string> searched_keys(const Space& space)
{
    const std::vector<std::string> names = space.option_names();
    std::vector<std::string> keys;
    for (Slot slot = 0; slot < names.size(); ++slot) {
        if (is_written(space, names[slot]) && space.constants()[slot].is_none()) {
            keys.push_back(names[slot]);
        }
    }
    return keys;
}

Assignment written_options(const Space& space, const Assignment& options)
{
    std::vector<Assignment::Entry> entries(options.begin(), options.end());
    std::erase_if(entries, [&](const auto& entry) { return !is_written(space, entry.first); });
    return Assignment(std::move(entries));
}

KnowledgeFile with_options(KnowledgeFile base, const Space& space, const Assignment& options)
{
    for (const auto& [name, value] : written_options(space, options)) {
        base.set(name, value);
    }
    return base;
}

} // namespace lamarck::problems
