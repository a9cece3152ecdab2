#include "evaluator/process/tracer.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace lamarck::evaluator {
namespace {

constexpr std::string_view k_forbidden = "this machine forbids ptrace";
constexpr std::int64_t k_largest_compared = 16 << 20;
constexpr int k_call_stop = SIGTRAP | 0x80;

/// SECCOMP_FILTER_FLAG_SPEC_ALLOW. Without it, kernels before 5.16 slow a filtered process down against Spectre.
constexpr unsigned long k_allow_speculation = 4;

constexpr long k_options = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE |
                           PTRACE_O_TRACEEXEC | PTRACE_O_TRACESYSGOOD | PTRACE_O_EXITKILL;

long request(long what, pid_t thread, long data = 0)
{
    return ::syscall(SYS_ptrace, what, thread, 0L, data);
}

/// A thread that a signal has put to sleep stops once more for us, with no signal to be passed on.
bool has_signal_to_deliver(pid_t thread)
{
    siginfo_t signal{};
    return ::syscall(SYS_ptrace, PTRACE_GETSIGINFO, thread, 0L, &signal) == 0;
}

bool gains_privileges(const FileAccess& program)
{
    return ::geteuid() != 0 && ((program.before.mode & (S_ISUID | S_ISGID)) != 0 ||
                                ::getxattr(program.path.c_str(), "security.capability", nullptr, 0) > 0);
}

/// Empty unless the file is a script whose first line has an absolute path.
std::string interpreter_of(const std::string& file)
{
    constexpr std::size_t k_longest_first_line = 256;
    std::string start(k_longest_first_line, '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
    const auto words = start.starts_with("#!")
                           ? support::split_words(start.substr(2, start.find_first_of(std::string("\n\0", 2)) - 2))
                           : std::vector<std::string>();
    return !words.empty() && words.front().starts_with('/') ? words.front() : "";
}

bool is_make(std::string_view program)
{
    return program == "make" || program == "gmake" || program == "ninja";
}

/// These hand on where a link leads, and need not pass through it. Other programs examine or open what they resolve.
bool resolves_links(std::string_view program)
{
    return program == "readlink" || program == "realpath" || program == "make" || program == "gmake";
}

/// These read a whole folder to save themselves asking for single names.
bool lists_to_look_up(std::string_view program)
{
    return is_make(program) || program.starts_with("python");
}

/// All that a make was given. Empty for one that another has started, which does so only where there is work.
std::string make_call_of(const Tracee& tracee)
{
    const std::vector<std::string> arguments = tracee.strings("cmdline");
    const bool moves =
        std::any_of(arguments.begin(), arguments.end(), [](const auto& word) { return word.starts_with("-C"); });
    std::string text = support::join(arguments, " ") + (moves ? "" : tracee.path_of(AT_FDCWD));
    for (const std::string& variable : tracee.strings("environ")) {
        if (variable.starts_with("MAKELEVEL=")) {
            return "";
        }
        text += variable.starts_with("PWD=") || variable.starts_with("OLDPWD=") || variable.starts_with("LAMARCK_")
                    ? ""
                    : variable;
    }
    return support::digest_of(text).hex();
}

} // namespace

Tracer::Tracer(const char* program, const std::string& folder, const Confinement& confinement)
    : m_log(confinement), m_filter(tracing_filter(program)),
      m_program(*program == '/' ? program : folder + "/" + program)
{
}

void Tracer::enter() const noexcept
{
    if (native_architecture() == 0 || request(PTRACE_TRACEME, 0) != 0) {
        return;
    }
    const sock_fprog filter{static_cast<unsigned short>(m_filter.size()), const_cast<sock_filter*>(m_filter.data())};
    const auto install = [&] { return ::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, k_allow_speculation, &filter); };
    if (install() != 0 && (::prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0 || install() != 0)) {
        // An end before the first stop has the command run again without the tracer.
        ::kill(static_cast<pid_t>(::syscall(SYS_getpid)), SIGKILL);
    }
}

void Tracer::resume(pid_t thread, int status)
{
    ++m_trace.stops;
    const Tracee tracee(thread);
    const int event = status >> 16;
    const int signal = WSTOPSIG(status);
    long passed_on = 0;
    bool needs_result = false;
    if (event == PTRACE_EVENT_SECCOMP) {
        needs_result = note_call(tracee);
    } else if (event == PTRACE_EVENT_EXEC) {
        note_new_program(tracee);
    } else if (event == 0 && signal == k_call_stop) {
        note_step(tracee);
    } else if (!m_has_begun && signal == SIGTRAP) {
        take_over(tracee);
    } else if (event == 0 && !(signal == SIGSTOP && m_threads.insert(thread).second)) {
        passed_on = has_signal_to_deliver(thread) ? signal : 0;
    }
    if (!m_trace.was_aborted) {
        request(needs_result || m_stepped.contains(thread) ? PTRACE_SYSCALL : PTRACE_CONT, thread, passed_on);
    }
}

void Tracer::note_end(pid_t thread, int status)
{
    m_threads.erase(thread);
    m_stepped.erase(thread);
    if (!m_has_begun && WIFSIGNALED(status) && (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGSYS)) {
        give_up(std::string(k_forbidden));
    }
}

FileTrace Tracer::finish()
{
    if (!m_has_begun) {
        note_gap(std::string(k_forbidden));
    }
    m_trace.accesses = m_log.take();
    return std::move(m_trace);
}

void Tracer::take_over(const Tracee& tracee)
{
    m_has_begun = true;
    m_threads.insert(tracee.id());
    if (request(PTRACE_SETOPTIONS, tracee.id(), k_options) != 0) {
        return give_up(std::string(k_forbidden));
    }
    note_execution(m_program);
    note_new_program(tracee);
}

bool Tracer::note_call(const Tracee& tracee)
{
    using enum SystemCall::Effect;
    const auto made = tracee.call();
    if (!made) {
        note_gap(errno == ESRCH ? "" : "tracing needs Linux 5.3 or later");
        return false;
    }
    const SystemCall* call = made->architecture == native_architecture() ? find_system_call(made->number) : nullptr;
    if (call == nullptr) {
        give_up("it runs a program for another architecture");
    } else if (call->effect == trace) {
        give_up("it uses ptrace itself, as debuggers and LeakSanitizer do");
    } else if (call->effect == ring) {
        note_gap("it uses io_uring");
    } else if (call->effect == list) {
        m_log.note(tracee.path_of(static_cast<int>(made->arguments[0])),
                   FileAccess::k_listed | (lists_to_look_up(tracee.name()) ? 0 : FileAccess::k_enumerated));
    } else if (call->effect == bind || call->effect == listen || call->effect == connect) {
        return note_socket(tracee, call->effect, made->arguments);
    } else {
        note_paths(tracee, *call, made->arguments);
    }
    return false;
}

void Tracer::note_paths(const Tracee& tracee, const SystemCall& call, const Tracee::Arguments& arguments)
{
    using enum SystemCall::Effect;
    const std::string path = path_argument(tracee, arguments, call.path, call.is_at);
    std::uint64_t following = arguments.at(call.path + 1);
    if (call.effect == open_how) {
        const std::string flags = tracee.bytes(following, sizeof following);
        std::memcpy(&following, flags.data(), flags.size());
    }
    if (call.effect == open || call.effect == open_how) {
        note_open(path, following);
    } else if (call.effect == execute) {
        note_execution(path);
    } else if (call.effect == rename || call.effect == link) {
        m_log.note_entry(path, call.effect == rename ? FileAccess::k_read | FileAccess::k_written : FileAccess::k_read);
        m_log.note_entry(path_argument(tracee, arguments, call.path + (call.is_at ? 2 : 1), call.is_at),
                         FileAccess::k_written);
    } else if (call.effect == entry) {
        m_log.note_entry(path, FileAccess::k_written);
    } else if (call.effect == symlink) {
        m_log.note_link(path);
    } else {
        m_log.note(path, call.effect == write ? FileAccess::k_written : FileAccess::k_examined);
    }
}

bool Tracer::note_socket(const Tracee& tracee, SystemCall::Effect effect, const Tracee::Arguments& arguments)
{
    if (effect == SystemCall::Effect::listen) {
        m_connections.note_listen();
        return false;
    }
    const std::string address = tracee.bytes(
        arguments[1], std::min<std::size_t>(static_cast<socklen_t>(arguments[2]), sizeof(sockaddr_storage)));
    if (effect == SystemCall::Effect::bind) {
        m_connections.note_bind(address);
        return false;
    }
    const auto peer = m_trace.gap.empty() ? m_connections.foreign_peer(address) : std::nullopt;
    if (peer) {
        m_connecting[tracee.id()] = *peer;
    }
    return peer.has_value();
}

void Tracer::note_step(const Tracee& tracee)
{
    const auto call = tracee.call();
    if (call && !call->has_ended) {
        if (const SystemCall* known = find_system_call(call->number);
            known != nullptr && known->effect == SystemCall::Effect::read_link) {
            note_paths(tracee, *known, call->arguments);
        }
        return;
    }
    const auto peer = m_connecting.extract(tracee.id());
    if (peer && call && (call->number == 0 || static_cast<std::int64_t>(call->number) == -EINPROGRESS)) {
        note_gap("it connects to " + peer.mapped());
    }
}

void Tracer::note_open(const std::string& path, std::uint64_t flags)
{
    const std::uint64_t mode = flags & O_ACCMODE;
    if ((flags & (O_PATH | O_DIRECTORY)) != 0) {
        m_log.note(path, FileAccess::k_examined);
    } else if (mode == O_RDONLY) {
        m_log.note(path, (flags & O_CREAT) != 0 ? FileAccess::k_read | FileAccess::k_appended : FileAccess::k_read);
    } else if ((flags & O_TRUNC) != 0) {
        m_log.note(path, FileAccess::k_written);
    } else if ((flags & O_APPEND) != 0) {
        m_log.note(path, FileAccess::k_appended | (mode == O_RDWR ? FileAccess::k_read : 0U));
    } else if (FileAccess* access = m_log.note(path, 0)) {
        // Fortran opens its input for writing too, and `touch` writes nothing.
        if (!access->has(FileAccess::k_written) && access->before.is_file() &&
            access->before.size <= k_largest_compared) {
            access->content_before = support::digest_of_file(access->path);
        }
        access->uses |= FileAccess::k_written | (mode == O_RDWR ? FileAccess::k_read : 0U);
    }
}

void Tracer::note_execution(const std::string& path)
{
    const FileAccess* program = m_log.note(path, FileAccess::k_executed);
    if (program == nullptr || !program->before.is_file()) {
        return;
    }
    if (gains_privileges(*program)) {
        give_up("it runs " + support::printable(path) + ", which needs privileges that a traced program does not get");
    }
    // The kernel follows the links to a script's interpreter itself.
    m_log.note(interpreter_of(program->path), FileAccess::k_executed);
}

void Tracer::note_new_program(const Tracee& tracee)
{
    for (const std::string& file : tracee.mapped_files()) {
        m_log.note(file, FileAccess::k_executed);
    }
    const std::string name = tracee.name();
    if (resolves_links(name)) {
        m_stepped.insert(tracee.id());
    } else {
        m_stepped.erase(tracee.id());
    }
    if (is_make(name)) {
        m_trace.make_calls += make_call_of(tracee);
    }
}

std::string Tracer::path_argument(const Tracee& tracee, const Tracee::Arguments& arguments, int position, bool is_at)
{
    auto path = tracee.text(arguments.at(position));
    if (!path && errno != EFAULT && errno != ESRCH) {
        note_gap("the memory of its processes may not be read");
    }
    if (!path || path->empty() || path->starts_with('/')) {
        return std::move(path).value_or("");
    }
    const std::string folder = tracee.path_of(is_at ? static_cast<int>(arguments.at(position - 1)) : AT_FDCWD);
    return folder.empty() ? "" : folder + "/" + (path->starts_with("./") ? path->substr(2) : *path);
}

void Tracer::note_gap(const std::string& reason)
{
    m_trace.gap = m_trace.gap.empty() ? reason : m_trace.gap;
}

void Tracer::give_up(const std::string& reason)
{
    m_trace.gap = reason;
    m_trace.was_aborted = true;
}

} // namespace lamarck::evaluator
