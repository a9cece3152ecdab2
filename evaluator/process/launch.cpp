// The only file that includes Boost.Process. It is used to launch and for nothing else: its waiting swaps the
// SIGCHLD handler, cannot tell exit(9) from SIGKILL, and gives no resource usage.

#include "evaluator/process/launch.hpp"

#include <cerrno>
#include <csignal>
#include <system_error>

#include <boost/version.hpp>
#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// The library leaves vfork out wherever POSIX 2008 is on offer, although Linux has it.
#define BOOST_POSIX_HAS_VFORK 1

#if BOOST_VERSION >= 108600
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/error.hpp>
#include <boost/process/v1/handles.hpp>
#include <boost/process/v1/posix.hpp>
namespace process = boost::process::v1;
#else
#include <boost/process/child.hpp>
#include <boost/process/error.hpp>
#include <boost/process/handles.hpp>
#include <boost/process/posix.hpp>
namespace process = boost::process;
#endif

namespace lamarck::evaluator {
namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& strings)
{
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (const std::string& text : strings) {
        pointers.push_back(const_cast<char*>(text.c_str()));
    }
    pointers.push_back(nullptr);
    return pointers;
}

/// Hands the library ready argument lists, which its own would split or drop when empty, and prepares the child.
/// The child may share our memory until it executes, so its hooks allocate nothing.
class Setup : public process::detail::handler {
public:
    Setup(const LaunchRequest& request, volatile int& error)
        : m_request(&request), m_arguments(pointers_to(request.arguments)),
          m_environment(pointers_to(request.environment)), m_error(&error)
    {
    }

    template <typename Executor>
    void on_setup(Executor& executor)
    {
        executor.exe = m_request->program.c_str();
        executor.cmd_line = m_arguments.data();
        executor.env = m_environment.data();
    }

    template <typename Executor>
    void on_exec_setup(Executor& /*executor*/) const
    {
        ::setsid();
        if (m_request->dies_with_parent) {
            ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        }
        for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ}) {
            static_cast<void>(std::signal(signal, SIG_DFL));
        }
        sigset_t none{};
        ::sigprocmask(SIG_SETMASK, &none, nullptr);
        for (int stream = 0; stream < 3; ++stream) {
            ::dup2(m_request->streams[static_cast<std::size_t>(stream)], stream);
        }
        if ((m_request->prepare && !m_request->prepare()) || ::chdir(m_request->folder.c_str()) != 0) {
            give_up();
        }
        if (m_request->finish) {
            m_request->finish();
        }
    }

    template <typename Executor>
    void on_exec_error(Executor& /*executor*/, const std::error_code& /*error*/) const
    {
        give_up();
    }

    template <typename Executor>
    void on_success(Executor& executor)
    {
        m_pid = executor.pid;
    }

    template <typename Executor>
    void on_error(Executor& executor, const std::error_code& /*error*/)
    {
        m_pid = executor.pid;
    }

    pid_t pid() const { return m_pid; }

private:
    [[noreturn]] void give_up() const
    {
        *m_error = errno;
        ::_exit(127);
    }

    const LaunchRequest* m_request;
    std::vector<char*> m_arguments;
    std::vector<char*> m_environment;
    volatile int* m_error;
    pid_t m_pid = -1;
};

Launched launch_reporting_to(const LaunchRequest& request, volatile int& child_error)
{
    Setup setup(request, child_error);
    std::error_code error;
    if (request.copies_memory) {
        process::child(setup, process::error(error)).detach();
    } else {
        process::child(setup, process::posix::use_vfork, process::error(error)).detach();
    }
    if (child_error == 0 && !error) {
        return {setup.pid(), 0};
    }
    if (setup.pid() > 0) {
        ::waitpid(setup.pid(), nullptr, 0);
    }
    return {-1, child_error != 0 ? child_error : error.value()};
}

} // namespace

Launched launch(const LaunchRequest& request)
{
    if (!request.copies_memory) {
        volatile int child_error = 0;
        return launch_reporting_to(request, child_error);
    }
    void* shared = ::mmap(nullptr, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        return {-1, errno};
    }
#ifdef __GLIBC__
    ::malloc_trim(0);
#endif
    const Launched child = launch_reporting_to(request, *static_cast<int*>(shared));
    ::munmap(shared, sizeof(int));
    return child;
}

} // namespace lamarck::evaluator
