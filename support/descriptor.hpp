#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

namespace lamarck::support {

/// Owns a file descriptor; false when it holds none.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : m_number(number) {}
    Descriptor(Descriptor&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(Descriptor&& other) noexcept;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { close(); }

    int get() const { return m_number; }
    explicit operator bool() const { return m_number >= 0; }
    int release() { return std::exchange(m_number, -1); }
    void close() noexcept;

private:
    int m_number = -1;
};

/// Both ends close on exec.
struct Pipe {
    Descriptor reader;
    Descriptor writer;
};

/// Throws Failure when the process has no descriptors left.
Pipe make_pipe();

/// Writes all of `bytes`. False on error, with errno set.
bool write_all(int descriptor, std::string_view bytes);

/// One read: the number of bytes, 0 at the end of input, or nothing on error, with errno set.
std::optional<std::size_t> read_some(int descriptor, std::span<char> buffer);

/// Waits until one of `descriptors` can be read or has ended, and returns its position.
/// Nothing if `seconds` passed first or a signal came. Negative descriptors are passed over.
std::optional<std::size_t> wait_readable(std::span<const int> descriptors, double seconds);

/// Whether this process's standard input is a file or a pipe with bytes that are yet to be read.
bool has_waiting_input();

} // namespace lamarck::support
