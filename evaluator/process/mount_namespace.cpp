#include "evaluator/process/mount_namespace.hpp"

#include "evaluator/process/checked_call.hpp"
#include "evaluator/process/mounts.hpp"
#include "support/paths.hpp"

#include <array>
#include <filesystem>

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lamarck::evaluator {
namespace {

using support::Descriptor;

struct UnshareReport {
    int error = 0;
    int has_user_namespace = 0;
};

void write_own_setting(const std::string& name, std::string_view text)
{
    const Descriptor file(checked_call(::open(("/proc/self/" + name).c_str(), O_WRONLY | O_CLOEXEC)));
    checked_call(::write(file.get(), text.data(), text.size()));
}

UnshareReport unshare_and(const std::function<void()>& arrange) noexcept
{
    UnshareReport report;
    try {
        const uid_t user = ::geteuid();
        const gid_t group = ::getegid();
        // A user namespace would cost root its rights over the files of others.
        if (::unshare(CLONE_NEWNS) != 0) {
            report.has_user_namespace = 1;
            checked_call(::unshare(CLONE_NEWUSER | CLONE_NEWNS));
            write_own_setting("setgroups", "deny");
            write_own_setting("uid_map", fmt::format("{0} {0} 1", user));
            write_own_setting("gid_map", fmt::format("{0} {0} 1", group));
        }
        // Our mounts stay in here, and those of an automounter still arrive.
        checked_call(::mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr));
        arrange();
    } catch (const std::system_error& error) {
        report.error = error.code().value();
    } catch (...) {
        report.error = ENOMEM;
    }
    return report;
}

/// A child that makes the namespace, and stays in it until we have opened that.
class NamespaceMaker {
public:
    explicit NamespaceMaker(const std::function<void()>& arrange)
    {
        std::array<int, 2> ends{};
        checked_call(::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()));
        m_socket = Descriptor(ends[0]);
        const Descriptor theirs(ends[1]);
        m_pid = checked_call(::fork());
        if (m_pid == 0) {
            m_socket.close();
            const UnshareReport report = unshare_and(arrange);
            std::array<char, 1> nothing{};
            if (::send(theirs.get(), &report, sizeof report, MSG_NOSIGNAL) > 0) {
                support::read_some(theirs.get(), nothing);
            }
            ::_exit(0);
        }
    }

    NamespaceMaker(const NamespaceMaker&) = delete;
    NamespaceMaker& operator=(const NamespaceMaker&) = delete;

    ~NamespaceMaker()
    {
        ::shutdown(m_socket.get(), SHUT_RDWR);
        while (::waitpid(m_pid, nullptr, 0) < 0 && errno == EINTR) {
        }
    }

    UnshareReport await_report() const
    {
        // A seccomp filter may kill the child for trying.
        UnshareReport report{EPERM};
        while (::recv(m_socket.get(), &report, sizeof report, 0) < 0 && errno == EINTR) {
        }
        return report;
    }

    Descriptor open(std::string_view name, int flags = O_RDONLY) const
    {
        return Descriptor(checked_call(::open(fmt::format("/proc/{}/{}", m_pid, name).c_str(), flags | O_CLOEXEC)));
    }

private:
    Descriptor m_socket;
    pid_t m_pid = -1;
};

} // namespace

MountNamespace::MountPoints::~MountPoints()
{
    for (; !m_made.empty(); m_made.pop_back()) {
        ::rmdir(m_made.back().c_str());
    }
}

void MountNamespace::MountPoints::add(const std::string& folder)
{
    if (!std::filesystem::exists(folder)) {
        add(std::filesystem::path(folder).parent_path());
        std::filesystem::create_directory(folder);
        m_made.push_back(folder);
    }
}

bool MountNamespace::is_available()
{
    try {
        // Some security modules grant the namespace, and then forbid its use.
        MountNamespace trial;
        trial.create([] {
            const Descriptor own(checked_call(::open("/proc/self/ns/mnt", O_RDONLY | O_CLOEXEC)));
            try_mounting();
            checked_call(::setns(own.get(), CLONE_NEWNS));
        });
        return true;
    } catch (const std::system_error&) {
        return false;
    }
}

MountNamespace::MountNamespace(Confinement confinement) : m_confinement(std::move(confinement))
{
    for (const std::string& folder : m_confinement.writable) {
        if (!m_confinement.copy.empty() && support::lies_within(folder, m_confinement.tree)) {
            m_mount_points.add(m_confinement.copy + folder.substr(m_confinement.tree.size()));
        }
    }
    m_merged = merge_tree(m_confinement);
    create([this] { arrange_mounts(m_confinement, m_merged); });
}

MountNamespace::~MountNamespace()
{
    try {
        if (!m_merged.empty()) {
            write_back(m_merged, m_confinement, "/proc/self/fd/" + std::to_string(m_root.get()));
        }
    } catch (const std::exception&) { // What needs the files reports their absence.
    }
}

void MountNamespace::create(const std::function<void()>& arrange)
{
    const NamespaceMaker maker(arrange);
    const UnshareReport report = maker.await_report();
    if (report.error != 0) {
        throw std::system_error(report.error, std::generic_category());
    }
    if (report.has_user_namespace != 0) {
        m_users = maker.open("ns/user");
    }
    m_root = maker.open("root", O_PATH);
    m_mounts = maker.open("ns/mnt");
}

bool MountNamespace::enter() const noexcept
{
    // setns leaves a chroot. The kernel makes no user namespace within one.
    return (!m_users || ::setns(m_users.get(), CLONE_NEWUSER) == 0) && ::setns(m_mounts.get(), CLONE_NEWNS) == 0 &&
           (m_users || (::fchdir(m_root.get()) == 0 && ::chroot(".") == 0));
}

} // namespace lamarck::evaluator
