#pragma once

#include <cstdint>
#include <vector>

#include <linux/filter.h>

/// The system calls at which a traced process stops.
namespace lamarck::evaluator {

struct SystemCall {
    enum class Effect : std::uint8_t {
        examine,
        read_link, ///< It passes the filter: a compiler makes five such calls for each that opens a file.
        open,      ///< Its flags follow the path.
        open_how,  ///< A pointer to its flags follows the path.
        execute,
        write,
        entry, ///< It makes or removes a name.
        symlink,
        rename, ///< A second path follows the first.
        link,   ///< Likewise.
        list,
        bind,
        listen,
        connect,
        ring, ///< It sets up io_uring, whose requests pass no filter.
        trace
    };

    long number = 0;
    Effect effect = Effect::examine;
    int path = 0;       ///< The position of the path among its arguments.
    bool is_at = false; ///< The descriptor of a folder comes before each path.
    int at_flags = -1;  ///< The position of flags with which it may ask about an open file in place of a path.
};

/// Null for a call that is not traced.
const SystemCall* find_system_call(std::uint64_t number);

/// Of this program, as seccomp names it; 0 if we do not know it.
std::uint32_t native_architecture();

/// A seccomp filter that hands these calls, and all of another architecture, to the tracer. The one execve with this
/// very pointer passes, since the tracer can take over only after it.
std::vector<sock_filter> tracing_filter(const char* first_program);

} // namespace lamarck::evaluator
