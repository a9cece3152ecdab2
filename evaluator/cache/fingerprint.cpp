#include "evaluator/cache/fingerprint.hpp"

#include "problems/inputs/file_state.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <bit>
#include <cstring>

#include <elf.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
namespace {

/// A larger file is data. It is digested as a stream, and not searched.
constexpr std::uint64_t k_largest_inspected = 256U << 20U;
constexpr std::uint64_t k_largest_text = 16U << 20U;

template <typename Record>
std::optional<Record> record_at(std::string_view bytes, std::uint64_t offset)
{
    if (offset > bytes.size() || bytes.size() - offset < sizeof(Record)) {
        return std::nullopt;
    }
    Record record{};
    std::memcpy(&record, bytes.data() + offset, sizeof record);
    return record;
}

/// None unless it is a sound 64-bit program or library of this machine's byte order.
std::vector<Elf64_Phdr> segments_of(std::string_view bytes)
{
    const auto header = record_at<Elf64_Ehdr>(bytes, 0);
    const int order = std::endian::native == std::endian::little ? ELFDATA2LSB : ELFDATA2MSB;
    if (!header || !bytes.starts_with(ELFMAG) || header->e_ident[EI_CLASS] != ELFCLASS64 ||
        header->e_ident[EI_DATA] != order || header->e_phoff > bytes.size()) {
        return {};
    }
    // The section table ends an ordinary file. Anything after it is a payload that the program may read.
    if (header->e_shoff + std::uint64_t{header->e_shnum} * header->e_shentsize != bytes.size()) {
        return {};
    }
    std::vector<Elf64_Phdr> segments;
    for (std::uint64_t index = 0; index < header->e_phnum; ++index) {
        const auto segment = record_at<Elf64_Phdr>(bytes, header->e_phoff + index * header->e_phentsize);
        if (!segment || segment->p_offset > bytes.size() || segment->p_filesz > bytes.size() - segment->p_offset) {
            return {};
        }
        segments.push_back(*segment);
    }
    return segments;
}

std::string effective_content(std::string bytes)
{
    const std::vector<Elf64_Phdr> segments = segments_of(bytes);
    if (segments.empty()) {
        return bytes;
    }
    const auto blank = [&](std::uint64_t offset, std::uint64_t size) { std::memset(bytes.data() + offset, 0, size); };
    blank(offsetof(Elf64_Ehdr, e_shoff), sizeof(Elf64_Off));
    blank(offsetof(Elf64_Ehdr, e_shnum), 2 * sizeof(Elf64_Half));
    for (const Elf64_Phdr& segment : segments) {
        if (segment.p_type == PT_NOTE) {
            blank(segment.p_offset, segment.p_filesz);
        }
    }
    std::string loaded;
    for (const Elf64_Phdr& segment : segments) {
        if (segment.p_type == PT_LOAD) {
            loaded.append(bytes, segment.p_offset, segment.p_filesz);
        }
    }
    return loaded;
}

} // namespace

std::optional<support::Digest> fingerprint(const fs::path& file, const fs::path& folder)
{
    std::error_code ignored;
    const fs::file_status status = fs::symlink_status(file, ignored);
    const bool is_program = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
    std::string content = fs::is_symlink(status) ? fs::read_symlink(file, ignored).native() : "";
    if (fs::is_regular_file(status) &&
        fs::file_size(file, ignored) > (is_program ? k_largest_inspected : k_largest_text)) {
        const problems::FileState state = problems::state_of(file);
        return state.kind == problems::FileState::Kind::file ? std::optional(state.content) : std::nullopt;
    }
    try {
        content =
            fs::is_regular_file(status) ? effective_content(support::read_file(file, k_largest_inspected)) : content;
    } catch (const support::InputError&) {
        return std::nullopt;
    }
    return support::digest_of(support::replace_all(content, folder.native(), "{work_dir}"));
}

} // namespace lamarck::evaluator
