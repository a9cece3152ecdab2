#include "tools/diagnose/observation/line_tables.hpp"

#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"
#include "tools/diagnose/profile/activity.hpp"

#include <cstring>
#include <fstream>

#include <elf.h>
#include <fmt/core.h>

namespace lamarck::tools::diagnose {
namespace fs = std::filesystem;
namespace {

constexpr std::uint64_t k_most_addr2line_bytes = 1U << 30U;

std::vector<Elf64_Phdr> code_segments(const fs::path& module)
{
    std::ifstream file(module, std::ios::binary);
    Elf64_Ehdr header{};
    file.read(reinterpret_cast<char*>(&header), sizeof header);
    std::vector<Elf64_Phdr> segments;
    const bool is_elf = std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_ident[EI_CLASS] == ELFCLASS64;
    file.seekg(static_cast<std::streamoff>(header.e_phoff));
    for (int index = 0; is_elf && index < header.e_phnum; ++index) {
        Elf64_Phdr segment{};
        if (file.read(reinterpret_cast<char*>(&segment), sizeof segment) && segment.p_type == PT_LOAD &&
            (segment.p_flags & PF_X) != 0) {
            segments.push_back(segment);
        }
    }
    return segments;
}

/// Line tables hold the addresses that the linker gave. An offset outside all code is such an address already.
std::uint64_t linked_address(const std::vector<Elf64_Phdr>& segments, std::uint64_t offset)
{
    for (const Elf64_Phdr& segment : segments) {
        if (offset - segment.p_offset < segment.p_filesz) {
            return offset - segment.p_offset + segment.p_vaddr;
        }
    }
    return offset;
}

/// Each address is echoed, and followed by a "FILE:LINE" for each routine that is inlined there.
void read_addr2line_output(std::string_view text, const std::vector<std::size_t>& asked, std::vector<LineChain>& chains)
{
    std::size_t answered = 0;
    for (std::string_view line : support::split_lines(text)) {
        answered += line.starts_with("0x") ? 1 : 0;
        line = line.substr(0, line.find(" (discriminator"));
        const std::size_t colon = line.rfind(':');
        if (colon == std::string_view::npos || answered == 0 || answered > asked.size() || line.starts_with("??")) {
            continue;
        }
        const std::size_t number = support::parse_integer(line.substr(colon + 1)).value_or(0);
        const std::string file = fs::path(line.substr(0, colon)).lexically_normal();
        const bool is_systems = file.starts_with("/usr/include/") || file.starts_with("/usr/lib") ||
                                support::contains(file, "/include/c++/");
        if (number > 0 && !is_systems) {
            chains[asked[answered - 1]].push_back({file, number, number});
        }
    }
}

} // namespace

std::vector<LineChain> find_lines(const std::vector<Frame>& frames, project::ScratchDir& scratch)
{
    std::map<std::string, std::vector<std::size_t>> by_module;
    for (std::size_t index = 0; index < frames.size(); ++index) {
        by_module[frames[index].module].push_back(index);
    }
    std::vector<LineChain> chains(frames.size());
    const fs::path folder = scratch.fresh("lines");
    for (const auto& [module, asked] : by_module) {
        if (!could_be_own(module)) {
            continue;
        }
        const std::vector<Elf64_Phdr> segments = code_segments(module);
        std::string addresses;
        for (const std::size_t index : asked) {
            addresses += fmt::format("{:#x}\n", linked_address(segments, frames[index].offset));
        }
        support::write_file(folder / "addresses", addresses);
        scratch.run({"sh", "-c", R"(addr2line -a -i -e "$0" <addresses >lines)", module}, folder);
        read_addr2line_output(support::read_file(folder / "lines", k_most_addr2line_bytes), asked, chains);
    }
    return chains;
}

} // namespace lamarck::tools::diagnose
