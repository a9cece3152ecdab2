#include "evaluator/cluster/node_probe.hpp"

#include "evaluator/cluster/step.hpp"
#include "evaluator/process/resource_monitor.hpp"
#include "problems/inputs/changes.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

#include <thread>

#include <fmt/core.h>
#include <unistd.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
namespace {

/// A file that only those can see who share the folder.
fs::path write_work_probe(const fs::path& work_dir)
{
    std::error_code ignored; // Writing reports it.
    fs::create_directories(work_dir, ignored);
    fs::path probe = fs::weakly_canonical(fs::absolute(work_dir), ignored) /
                     fmt::format("probe-{}-{}", ::getpid(), machine_seconds());
    try {
        support::write_file(probe, "");
    } catch (const support::Failure& failure) {
        throw support::InputError(fmt::format("{}; choose another work folder with --work-dir", failure.what()));
    }
    return probe;
}

message::Init probe_init(const NodeProbeRequest& request)
{
    const problems::Definition& definition = request.problem.definition;
    message::Init init{.definition = definition.document.dump(),
                       .problem_file = definition.file,
                       .work_probe = write_work_probe(request.work_dir),
                       .shares = request.runs_per_node};
    if (const std::int64_t size = support::stamp_of(definition.file).size; size >= 0) {
        init.inputs[definition.file] = size;
    }
    for (const problems::Input& input : request.inputs) {
        // The system's own files may well differ between a login node and the others.
        if (const fs::path file = (definition.folder() / input.name).lexically_normal();
            !problems::is_system_file(file.native())) {
            init.inputs[file] = support::stamp_of(file).size;
        }
    }
    return init;
}

} // namespace

std::vector<ProbedNode> probe_nodes(const std::vector<Node>& nodes, const NodeProbeRequest& request,
                                    const support::Flag& cancel)
{
    const message::Init init = probe_init(request);
    std::vector<ProbedNode> probed(nodes.size());
    std::vector<std::exception_ptr> errors(nodes.size());
    std::vector<std::jthread> threads;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        probed[index].node = nodes[index];
        threads.emplace_back([&, index] {
            try {
                probed[index].machine = std::get<message::Ready>(Step(nodes[index], cancel).exchange(init)).machine;
            } catch (const StepLost& lost) {
                probed[index].fault = lost.what();
            } catch (...) {
                errors[index] = std::current_exception();
            }
        });
    }
    threads.clear();
    std::error_code ignored;
    fs::remove(init.work_probe, ignored);
    for (const std::exception_ptr& error : errors) {
        if (error) {
            std::rethrow_exception(error);
        }
    }
    return probed;
}

} // namespace lamarck::evaluator
