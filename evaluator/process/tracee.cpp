#include "evaluator/process/tracee.hpp"

#include <climits>
#include <filesystem>
#include <fstream>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

namespace lamarck::evaluator {
namespace {

/// PTRACE_GET_SYSCALL_INFO and its structure, which older headers lack.
constexpr long k_get_call_info = 0x420e;
constexpr std::uint8_t k_end_of_call = 2;

struct CallInfo {
    alignas(std::uint32_t) std::uint8_t kind;
    std::uint32_t architecture;
    std::uint64_t instruction_pointer;
    std::uint64_t stack_pointer;
    std::uint64_t number;
    Tracee::Arguments arguments;
};

constexpr std::size_t k_smallest_page = 4096;
constexpr std::size_t k_usual_path_bytes = 256;

} // namespace

std::optional<Tracee::Call> Tracee::call() const
{
    CallInfo info{};
    if (::syscall(SYS_ptrace, k_get_call_info, m_id, sizeof info, &info) < 0) {
        return std::nullopt;
    }
    return Call{info.architecture, info.number, info.arguments, info.kind == k_end_of_call};
}

std::string Tracee::bytes(std::uint64_t address, std::size_t count) const
{
    std::string bytes(count, '\0');
    const iovec ours{bytes.data(), count};
    const iovec theirs{reinterpret_cast<void*>(address), count}; // NOLINT(performance-no-int-to-ptr)
    bytes.resize(static_cast<std::size_t>(std::max<ssize_t>(0, ::process_vm_readv(m_id, &ours, 1, &theirs, 1, 0))));
    return bytes;
}

std::optional<std::string> Tracee::text(std::uint64_t address) const
{
    std::string text;
    while (text.size() < PATH_MAX) {
        // No piece crosses into the next page, which may not exist.
        const std::uint64_t next = address + text.size();
        const std::string piece = bytes(next, std::min(k_usual_path_bytes, k_smallest_page - next % k_smallest_page));
        if (piece.empty()) {
            return std::nullopt;
        }
        const std::size_t end = piece.find('\0');
        text.append(piece, 0, end);
        if (end != std::string::npos) {
            break;
        }
    }
    return text;
}

std::string Tracee::path_of(int descriptor) const
{
    const std::string link =
        descriptor == AT_FDCWD ? fmt::format("/proc/{}/cwd", m_id) : fmt::format("/proc/{}/fd/{}", m_id, descriptor);
    std::array<char, PATH_MAX> target; // NOLINT: filling it would cost more than the call.
    const ssize_t size = ::readlink(link.c_str(), target.data(), target.size());
    return size > 0 && target[0] == '/' ? std::string(target.data(), static_cast<std::size_t>(size)) : "";
}

std::string Tracee::name() const
{
    std::error_code ignored;
    return std::filesystem::read_symlink(fmt::format("/proc/{}/exe", m_id), ignored).filename();
}

std::vector<std::string> Tracee::strings(const char* list) const
{
    std::vector<std::string> strings;
    std::ifstream input(fmt::format("/proc/{}/{}", m_id, list));
    for (std::string text; std::getline(input, text, '\0');) {
        strings.push_back(text);
    }
    return strings;
}

std::vector<std::string> Tracee::mapped_files() const
{
    std::vector<std::string> files;
    std::ifstream maps(fmt::format("/proc/{}/maps", m_id));
    for (std::string line; std::getline(maps, line);) {
        if (const std::size_t start = line.find(" /"); start != std::string::npos) {
            files.push_back(line.substr(start + 1));
        }
    }
    return files;
}

} // namespace lamarck::evaluator
