#include "evaluator/process/system_calls.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/syscall.h>

namespace lamarck::evaluator {
namespace {

using Effect = SystemCall::Effect;

// Older headers lack these. Since Linux 5.1, new calls have one number on all architectures.
constexpr long k_io_uring_setup = 425;
constexpr long k_openat2 = 437;
constexpr long k_faccessat2 = 439;

const std::vector<SystemCall>& traced_calls()
{
    static const std::vector<SystemCall> k_calls{
        {SYS_openat, Effect::open, 1, true},
        {k_openat2, Effect::open_how, 1, true},
        {SYS_newfstatat, Effect::examine, 1, true, 3},
        {SYS_statx, Effect::examine, 1, true, 2},
        {SYS_faccessat, Effect::examine, 1, true},
        {k_faccessat2, Effect::examine, 1, true},
        {SYS_readlinkat, Effect::read_link, 1, true},
        {SYS_execve, Effect::execute},
        {SYS_execveat, Effect::execute, 1, true},
        {SYS_getdents64, Effect::list},
        {SYS_mkdirat, Effect::entry, 1, true},
        {SYS_mknodat, Effect::entry, 1, true},
        {SYS_unlinkat, Effect::entry, 1, true},
        {SYS_symlinkat, Effect::symlink, 2, true},
        {SYS_truncate, Effect::write},
        {SYS_renameat2, Effect::rename, 1, true},
        {SYS_linkat, Effect::link, 1, true},
        {SYS_bind, Effect::bind},
        {SYS_listen, Effect::listen},
        {SYS_connect, Effect::connect},
        {k_io_uring_setup, Effect::ring},
        {SYS_ptrace, Effect::trace},
        {SYS_clone, Effect::trace},
        {SYS_chdir, Effect::examine},
#ifdef SYS_renameat
        {SYS_renameat, Effect::rename, 1, true},
#endif
#ifdef SYS_open
        {SYS_open, Effect::open},
        {SYS_stat, Effect::examine},
        {SYS_lstat, Effect::examine},
        {SYS_access, Effect::examine},
        {SYS_readlink, Effect::read_link},
        {SYS_getdents, Effect::list},
        {SYS_creat, Effect::write},
        {SYS_mkdir, Effect::entry},
        {SYS_mknod, Effect::entry},
        {SYS_rmdir, Effect::entry},
        {SYS_unlink, Effect::entry},
        {SYS_symlink, Effect::symlink, 1},
        {SYS_rename, Effect::rename},
        {SYS_link, Effect::link},
#endif
    };
    return k_calls;
}

sock_filter load_word(std::size_t offset)
{
    return {BPF_LD | BPF_W | BPF_ABS, 0, 0, static_cast<std::uint32_t>(offset)};
}

sock_filter load_argument(int position, bool is_high_half = false)
{
    const bool comes_second = is_high_half == (std::endian::native == std::endian::little);
    return load_word(offsetof(seccomp_data, args) + 8 * static_cast<std::size_t>(position) + (comes_second ? 4 : 0));
}

/// Goes on with the next instruction if the test holds, and else skips some.
sock_filter unless(std::uint16_t test, std::uint64_t value, std::size_t skipped)
{
    return {static_cast<std::uint16_t>(BPF_JMP | test | BPF_K), 0, static_cast<std::uint8_t>(skipped),
            static_cast<std::uint32_t>(value)};
}

constexpr sock_filter k_allow{BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW};
constexpr sock_filter k_stop{BPF_RET | BPF_K, 0, 0, SECCOMP_RET_TRACE};

std::vector<sock_filter> decision_for(const SystemCall& call, const char* first_program)
{
    if (call.number == SYS_execve) {
        const auto address = reinterpret_cast<std::uintptr_t>(first_program);
        return {load_argument(0),
                unless(BPF_JEQ, address, 3),
                load_argument(0, true),
                unless(BPF_JEQ, std::uint64_t{address} >> 32U, 1),
                k_allow,
                k_stop};
    }
    // LeakSanitizer traces from a child that we would not trace, and whose filtered calls would all fail.
    if (call.number == SYS_clone) {
        return {load_argument(0), unless(BPF_JSET, CLONE_UNTRACED, 1), k_stop, k_allow};
    }
    // That is how the C library does fstat, once for each file that it opens.
    if (call.at_flags >= 0) {
        return {load_argument(call.at_flags), unless(BPF_JEQ, AT_EMPTY_PATH, 1), k_allow, k_stop};
    }
    return {call.effect == Effect::read_link ? k_allow : k_stop};
}

} // namespace

const SystemCall* find_system_call(std::uint64_t number)
{
    const std::vector<SystemCall>& calls = traced_calls();
    const auto found = std::find_if(calls.begin(), calls.end(), [&](const SystemCall& call) {
        return static_cast<std::uint64_t>(call.number) == number;
    });
    return found == calls.end() ? nullptr : &*found;
}

std::uint32_t native_architecture()
{
#if defined(__x86_64__)
    return AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
    return AUDIT_ARCH_AARCH64;
#elif defined(__powerpc64__) && defined(__LITTLE_ENDIAN__)
    return AUDIT_ARCH_PPC64LE;
#else
    return 0;
#endif
}

std::vector<sock_filter> tracing_filter(const char* first_program)
{
    std::vector<sock_filter> filter{load_word(offsetof(seccomp_data, arch)),
                                    {BPF_JMP | BPF_JEQ | BPF_K, 1, 0, native_architecture()},
                                    k_stop,
                                    load_word(offsetof(seccomp_data, nr))};
    for (const SystemCall& call : traced_calls()) {
        const std::vector<sock_filter> decision = decision_for(call, first_program);
        filter.push_back(unless(BPF_JEQ, call.number, decision.size()));
        filter.insert(filter.end(), decision.begin(), decision.end());
    }
    filter.push_back(k_allow);
    return filter;
}

} // namespace lamarck::evaluator
