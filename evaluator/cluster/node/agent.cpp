#include "evaluator/cluster/node/agent.hpp"

#include "evaluator/cache/build_cache.hpp"
#include "evaluator/cluster/node/coordinator_connection.hpp"
#include "evaluator/cluster/node/orphan_tracker.hpp"
#include "evaluator/cluster/step.hpp"
#include "evaluator/evaluator.hpp"
#include "evaluator/meters/availability.hpp"
#include "evaluator/placement/topology.hpp"
#include "evaluator/process/supervisor.hpp"
#include "problems/file/problem_file.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

#include <csignal>
#include <cstdlib>

#include <fmt/core.h>
#include <unistd.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
namespace {

constexpr double k_orphan_check_interval = 0.25;

void require_shared_files(const message::Init& init)
{
    if (support::stamp_of(init.work_probe).size < 0) {
        throw support::InputError(fmt::format("{}: the nodes cannot see this work folder; choose one on a file system "
                                              "that they share with --work-dir",
                                              fs::path(init.work_probe).parent_path().string()));
    }
    for (const auto& [file, size] : init.inputs) {
        if (const std::int64_t here = support::stamp_of(file).size; here != size) {
            throw support::InputError(fmt::format("{}: the nodes {} this input; move the problem and its inputs to a "
                                                  "file system that they share",
                                                  file, here < 0 ? "cannot see" : "have another file in place of"));
        }
    }
}

/// Stages inherit our environment, which srun has filled with what holds for our step and not for theirs.
void prepare_environment(const message::Init& init, const std::string& node)
{
    Environment environment = without_step_options(current_environment());
    const auto cpus = parse_cpu_counts(get_variable(environment, "SLURM_CPUS_ON_NODE").value_or(""));
    confine_to(std::array{Node{node, cpus.empty() ? allowed_cpus() : cpus.front()}}, environment);
    if (init.shares > 1) {
        keep_share_of_gpus(init.share, init.shares, environment);
    }
    set_variable(environment, "SLURM_MPI_TYPE", init.mpi_type);
    // With it, an Open MPI program without a launcher takes itself for a rank of our step, and aborts.
    set_variable(environment, "SLURM_STEP_ID", std::nullopt);
    if (!init.tools.empty()) {
        set_variable(environment, "PATH",
                     init.tools + ":" + get_variable(environment, "PATH").value_or("/usr/local/bin:/usr/bin:/bin"));
    }
    ::clearenv();
    for (const std::string& entry : environment) {
        const std::size_t equals = entry.find('=');
        ::setenv(entry.substr(0, equals).c_str(), entry.substr(equals + 1).c_str(), 1);
    }
}

class Agent {
public:
    Agent(CoordinatorConnection& connection, const message::Init& init, std::string node,
          problems::AnomalyCounter count_anomalies)
        : m_connection(connection), m_node(std::move(node)),
          m_problem(
              problems::read_problem({support::parse_json(init.definition, init.problem_file), init.problem_file})),
          m_procedure(problems::read_procedure(m_problem)), m_cache(init.cache_folder, init.cache_bytes),
          m_context{m_problem,          m_procedure, connection.closed(),     init.jobs,
                    &connection,        &m_cache,    init.dependency_digests, ExclusiveRunLock(&connection),
                    ExclusiveRunLock(), init.shares, count_anomalies,         fs::path(init.tools).parent_path()},
          m_evaluator(make_evaluator(m_context))
    {
    }

    Machine probe() const
    {
        require_meters(m_problem, m_procedure);
        return describe_machine(m_procedure);
    }

    [[noreturn]] void serve()
    {
        while (true) {
            const message::Message message = m_connection.receive();
            if (const auto* job = std::get_if<message::Evaluate>(&message)) {
                m_connection.send(message::Done::of(evaluate(*job)));
            } else {
                m_connection.send(message::Reply{watch(std::get<message::Watch>(message))});
            }
        }
    }

private:
    problems::Outcome evaluate(const message::Evaluate& job)
    {
        if (std::error_code error; !fs::create_directories(job.folder, error) && error) {
            throw support::Failure(fmt::format("cannot use the folder {}: {}", job.folder, error.message()));
        }
        const Request request{job.configuration, job.folder, job.is_repeat, job.run_plan};
        if (job.needs_preflight) {
            m_evaluator->preflight(request);
        }
        return m_evaluator->evaluate(request);
    }

    /// True if they went over the memory.
    bool watch(const message::Watch& request)
    {
        OrphanTracker orphans(request.mark, m_node);
        m_connection.send(message::Reply{});
        bool went_over = false;
        while (!m_connection.receive_within(k_orphan_check_interval)) {
            if (orphans.exceed(request.memory)) {
                went_over = true;
                orphans.end();
            }
        }
        return went_over;
    }

    CoordinatorConnection& m_connection;
    std::string m_node;
    problems::Problem m_problem;
    problems::Procedure m_procedure;
    BuildCache m_cache;
    EvaluatorContext m_context;
    std::unique_ptr<Evaluator> m_evaluator;
};

[[noreturn]] void work_for(CoordinatorConnection& connection, problems::AnomalyCounter count_anomalies)
{
    const auto init = std::get<message::Init>(connection.receive());
    const std::string node = get_variable(current_environment(), "SLURMD_NODENAME").value_or("");
    const bool is_probe = !init.work_probe.empty();
    if (is_probe) {
        require_shared_files(init);
    }
    if (init.shares > 1) {
        bind_to_share(init.share, init.shares);
    }
    prepare_environment(init, node);
    Agent agent(connection, init, node, count_anomalies);
    connection.send(message::Ready{is_probe ? agent.probe() : Machine()});
    agent.serve();
}

[[noreturn]] void quit_step(std::string_view reason)
{
    support::write_all(STDERR_FILENO, fmt::format("{}\n", reason));
    ::_exit(1);
}

} // namespace

void serve_if_agent(int argc, const char* const* argv, problems::AnomalyCounter count_anomalies)
{
    if (argc != 3 || argv[1] != k_agent_argument) {
        return;
    }
    if (argv[2] != program_digest()) {
        quit_step(fmt::format("{} is not the same program as the lamarck that runs the search", argv[0]));
    }
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
    CoordinatorConnection connection;
    try {
        work_for(connection, count_anomalies);
    } catch (const Cancelled&) {
        ::_exit(0);
    } catch (const SupervisorKilled& error) {
        // Whatever keeps killing the supervisor is treated as having killed the step.
        quit_step(error.what());
    } catch (const support::InputError& error) {
        connection.send(message::Error{true, error.what()});
    } catch (const std::exception& error) {
        connection.send(message::Error{false, error.what()});
    }
    ::_exit(0);
}

} // namespace lamarck::evaluator
