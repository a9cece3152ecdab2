#include "support/descriptor.hpp"

#include "support/error.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <vector>

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace lamarck::support {

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept
{
    if (this != &other) {
        close();
        m_number = std::exchange(other.m_number, -1);
    }
    return *this;
}

void Descriptor::close() noexcept
{
    if (m_number >= 0) {
        ::close(std::exchange(m_number, -1));
    }
}

Pipe make_pipe()
{
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
        throw_system_failure("cannot make a pipe");
    }
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

bool write_all(int descriptor, std::string_view bytes)
{
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) {
            return false;
        }
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
    }
    return true;
}

std::optional<std::size_t> read_some(int descriptor, std::span<char> buffer)
{
    while (true) {
        const ssize_t got = ::read(descriptor, buffer.data(), buffer.size());
        if (got >= 0) {
            return static_cast<std::size_t>(got);
        }
        if (errno != EINTR) {
            return std::nullopt;
        }
    }
}

std::optional<std::size_t> wait_readable(std::span<const int> descriptors, double seconds)
{
    constexpr double k_longest_wait = 86400;
    std::vector<pollfd> watched;
    for (const int descriptor : descriptors) {
        watched.push_back({descriptor, POLLIN, 0});
    }
    const auto milliseconds = static_cast<int>(std::ceil(1000 * std::clamp(seconds, 0.0, k_longest_wait)));
    if (::poll(watched.data(), watched.size(), milliseconds) <= 0) {
        return std::nullopt;
    }
    const auto ready = std::find_if(watched.begin(), watched.end(), [](const pollfd& p) { return p.revents != 0; });
    return static_cast<std::size_t>(ready - watched.begin());
}

bool has_waiting_input()
{
    int bytes = 0;
    return ::isatty(STDIN_FILENO) == 0 && ::ioctl(STDIN_FILENO, FIONREAD, &bytes) == 0 && bytes != 0;
}

} // namespace lamarck::support
