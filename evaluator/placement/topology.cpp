#include "evaluator/placement/topology.hpp"

#include "evaluator/process/environment.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <memory>

#include <fmt/core.h>
#include <hwloc.h>

namespace lamarck::evaluator {
using support::in_quotes;
using support::InputError;
namespace {

using Handle = std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)>;
using Bitmap = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

Handle open_handle()
{
    hwloc_topology_t handle = nullptr;
    if (hwloc_topology_init(&handle) != 0) {
        support::throw_system_failure("cannot start hwloc");
    }
    return {handle, hwloc_topology_destroy};
}

Topology convert(hwloc_topology_t handle, const hwloc_obj& object, hwloc_const_bitmap_t allowed)
{
    Topology result;
    // Where the system does not tell of cores, each hardware thread counts as one.
    if (object.type == HWLOC_OBJ_CORE || object.type == HWLOC_OBJ_PU) {
        hwloc_obj_t thread = nullptr;
        while ((thread = hwloc_get_next_obj_inside_cpuset_by_type(handle, object.cpuset, HWLOC_OBJ_PU, thread))) {
            if (hwloc_bitmap_isset(allowed, thread->os_index) != 0) {
                result.core.push_back(thread->os_index);
            }
        }
        return result;
    }
    for (const hwloc_obj* child = object.first_child; child != nullptr; child = child->next_sibling) {
        if (hwloc_bitmap_intersects(child->cpuset, allowed) != 0) {
            result.parts.push_back(convert(handle, *child, allowed));
        }
    }
    return result;
}

Topology load(const Handle& handle)
{
    if (hwloc_topology_load(handle.get()) != 0) {
        support::throw_system_failure("hwloc cannot read the machine's topology");
    }
    // hwloc leaves out what the control group forbids, but not what taskset or a batch system's binding does.
    const Bitmap allowed(hwloc_bitmap_alloc_full(), hwloc_bitmap_free);
    if (hwloc_topology_is_thissystem(handle.get()) != 0 &&
        hwloc_get_cpubind(handle.get(), allowed.get(), HWLOC_CPUBIND_THREAD) != 0) {
        support::throw_system_failure("cannot tell which CPUs may be used");
    }
    Topology machine = convert(handle.get(), *hwloc_get_root_obj(handle.get()), allowed.get());
#if HWLOC_API_VERSION >= 0x00020400
    // The kinds are sorted by speed. They have no rank where hwloc cannot tell.
    const int kinds = hwloc_cpukinds_get_nr(handle.get(), 0);
    const Bitmap fast(hwloc_bitmap_alloc(), hwloc_bitmap_free);
    int rank = -1;
    if (kinds > 1 && hwloc_cpukinds_get_info(handle.get(), kinds - 1, fast.get(), &rank, nullptr, nullptr, 0) == 0 &&
        rank > 0) {
        machine.fast_cores = machine.cores();
        std::erase_if(machine.fast_cores,
                      [&](const Core& core) { return hwloc_bitmap_isset(fast.get(), core.front()) == 0; });
    }
#endif
    return machine;
}

/// hwloc reads these variables itself, but falls back on the real machine if they are wrong.
Topology read_topology()
{
    const Environment environment = current_environment();
    if (const std::string text = get_variable(environment, "HWLOC_SYNTHETIC").value_or(""); !text.empty()) {
        return synthetic_topology(text);
    }
    const Handle handle = open_handle();
    const std::string file = get_variable(environment, "HWLOC_XMLFILE").value_or("");
    if (!file.empty() && hwloc_topology_set_xml(handle.get(), file.c_str()) != 0) {
        throw InputError("HWLOC_XMLFILE: cannot read a topology from " + in_quotes(file) +
                         "; write one with `lstopo machine.xml`");
    }
    return load(handle);
}

} // namespace

std::vector<Core> Topology::cores() const
{
    std::vector<Core> all(core.empty() ? 0 : 1, core);
    for (const Topology& part : parts) {
        const std::vector<Core> inner = part.cores();
        all.insert(all.end(), inner.begin(), inner.end());
    }
    return all;
}

const Topology& usable_topology()
{
    static const Topology k_topology = read_topology();
    return k_topology;
}

void bind_to_share(std::size_t share, std::size_t shares)
{
    const Handle handle = open_handle();
    const std::vector<Core> cores = load(handle).cores();
    const std::size_t size = cores.size() / shares;
    if (size == 0) {
        throw InputError(fmt::format("--runs-per-node is {}, but the job has only {} there; give at most that many",
                                     shares, support::count_of(cores.size(), "core")));
    }
    const Bitmap cpus(hwloc_bitmap_alloc(), hwloc_bitmap_free);
    for (std::size_t index = share * size; index < (share + 1) * size; ++index) {
        for (const unsigned cpu : cores[index]) {
            hwloc_bitmap_set(cpus.get(), cpu);
        }
    }
    if (hwloc_set_cpubind(handle.get(), cpus.get(), HWLOC_CPUBIND_THREAD) != 0) {
        support::throw_system_failure("cannot keep to a share of the cores");
    }
}

Topology synthetic_topology(const std::string& description)
{
    const Handle handle = open_handle();
    if (hwloc_topology_set_synthetic(handle.get(), description.c_str()) != 0) {
        throw InputError("HWLOC_SYNTHETIC: " + in_quotes(description) +
                         " describes no machine; write it like 'package:2 core:8 pu:2'");
    }
    return load(handle);
}

} // namespace lamarck::evaluator
