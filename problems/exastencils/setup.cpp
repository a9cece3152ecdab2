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

KnowledgeFile with_options(KnowledgeFile base, const Space& space, const Assignment& options)
{
    for (const auto& [name, value] : options) {
        if (is_written(space, name)) {
            base.set(name, value);
        }
    }
    return base;
}

} // namespace lamarck::problems
