#pragma once

#include "evaluator/process/access_log.hpp"
#include "evaluator/process/connections.hpp"
#include "evaluator/process/file_trace.hpp"
#include "evaluator/process/system_calls.hpp"
#include "evaluator/process/tracee.hpp"

#include <unordered_map>
#include <unordered_set>

namespace lamarck::evaluator {

/// Records which paths one command's processes use. They are traced with ptrace behind a seccomp filter, so that they
/// stop at no other calls. Where the kernel refuses that, the command runs all the same, and the trace has a gap.
class Tracer {
public:
    /// `program` is the very pointer that the child will give to execve. Both arguments must outlive the tracer.
    Tracer(const char* program, const std::string& folder, const Confinement& confinement);

    /// Called in the child before it executes. It allocates nothing.
    void enter() const noexcept;

    /// Takes a stop that `wait` has reported, and lets the thread go on.
    void resume(pid_t thread, int status);
    void note_end(pid_t thread, int status);

    const FileTrace& trace() const { return m_trace; }
    FileTrace finish();

private:
    void take_over(const Tracee& tracee);
    /// True if the result of the call is needed too.
    bool note_call(const Tracee& tracee);
    void note_paths(const Tracee& tracee, const SystemCall& call, const Tracee::Arguments& arguments);
    bool note_socket(const Tracee& tracee, SystemCall::Effect effect, const Tracee::Arguments& arguments);
    /// At the start or the end of a call.
    void note_step(const Tracee& tracee);
    void note_open(const std::string& path, std::uint64_t flags);
    void note_execution(const std::string& path);
    void note_new_program(const Tracee& tracee);
    std::string path_argument(const Tracee& tracee, const Tracee::Arguments& arguments, int position, bool is_at);
    void note_gap(const std::string& reason);
    void give_up(const std::string& reason);

    AccessLog m_log;
    std::vector<sock_filter> m_filter;
    std::string m_program;
    FileTrace m_trace;
    std::unordered_set<pid_t> m_threads;                 ///< Those that have had their first stop.
    std::unordered_set<pid_t> m_stepped;                 ///< Those that stop at all calls.
    std::unordered_map<pid_t, std::string> m_connecting; ///< The peers of calls that have not ended.
    Connections m_connections;
    bool m_has_begun = false;
};

} // namespace lamarck::evaluator
