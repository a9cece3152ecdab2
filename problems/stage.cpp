#include "problems/stage.hpp"

namespace lamarck::problems {

std::vector<const Template*> Stage::templates() const
{
    std::vector<const Template*> all;
    const auto add_each = [&](const std::vector<Template>& list) {
        for (const Template& item : list) {
            all.push_back(&item);
        }
    };
    const auto add = [&](const std::optional<Template>& item) {
        if (item) {
            all.push_back(&*item);
        }
    };
    add_each(run);
    add(shell);
    add(huge_pages);
    add(nodes);
    if (placement) {
        add(placement->cores);
        add(placement->threads_per_core);
        add(placement->policy);
    }
    if (launcher) {
        add_each(launcher->prefix);
        add(launcher->folder);
    }
    if (confinement) {
        add(confinement->tree);
        add(confinement->copy);
        add_each(confinement->read_only);
        add_each(confinement->writable);
        for (const auto& [path, source] : confinement->mounts) {
            all.insert(all.end(), {&path, &source});
        }
    }
    for (const auto& [variable, value] : environment) {
        all.push_back(&value);
    }
    for (const FileTemplate& file : files) {
        add_each(file.lines);
    }
    add_each(produces);
    return all;
}

} // namespace lamarck::problems
