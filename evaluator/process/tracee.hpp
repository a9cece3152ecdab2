#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

namespace lamarck::evaluator {

/// A traced thread that is stopped.
class Tracee {
public:
    using Arguments = std::array<std::uint64_t, 6>;

    /// The system call at which it stands.
    struct Call {
        std::uint32_t architecture = 0;
        std::uint64_t number = 0; ///< At the end of a call, its result instead.
        Arguments arguments{};
        bool has_ended = false;
    };

    explicit Tracee(pid_t id) : m_id(id) {}

    pid_t id() const { return m_id; }

    /// Nothing if the kernel is older than Linux 5.3, or the thread is gone; errno tells which.
    std::optional<Call> call() const;

    /// Fewer if its memory ends there or may not be read.
    std::string bytes(std::uint64_t address, std::size_t count) const;

    /// Nothing if it cannot be read; errno tells why.
    std::optional<std::string> text(std::uint64_t address) const;

    /// Where one of its descriptors leads, or with AT_FDCWD its working directory. Empty if that is not known.
    std::string path_of(int descriptor) const;

    /// Right after an exec, these are the program or a script's interpreter, and the dynamic loader.
    std::vector<std::string> mapped_files() const;

    /// That of its program's file.
    std::string name() const;

    /// A list in its folder of /proc: "cmdline" or "environ".
    std::vector<std::string> strings(const char* list) const;

private:
    pid_t m_id;
};

} // namespace lamarck::evaluator
