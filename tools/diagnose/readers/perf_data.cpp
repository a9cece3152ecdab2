#include "tools/diagnose/readers/perf_data.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <span>
#include <vector>

#include <linux/perf_event.h>

namespace lamarck::tools::diagnose {
namespace {

// The layout is that of tools/perf/Documentation/perf.data-file-format.txt and of perf_event_open(2).
constexpr std::size_t k_data_section = 40;
constexpr std::size_t k_process_field = sizeof(perf_event_header);
constexpr std::size_t k_command_field = 16;
constexpr std::size_t k_module_field = 72;

using Record = std::span<char>;

/// Zero beyond the end.
template <typename Field>
Field field_at(std::span<const char> bytes, std::size_t offset)
{
    Field field{};
    if (offset <= bytes.size() && sizeof field <= bytes.size() - offset) {
        std::memcpy(&field, bytes.data() + offset, sizeof field);
    }
    return field;
}

/// A record that ends in a padded name has the thread's ids behind that, and then the time.
std::uint64_t time_after(Record record, std::size_t name)
{
    const std::size_t end =
        std::find(record.begin() + std::min(name, record.size()), record.end(), '\0') - record.begin();
    return field_at<std::uint64_t>(record, end / 8 * 8 + 16);
}

std::vector<Record> records_of(std::string& data)
{
    std::vector<Record> records;
    const std::size_t start = std::min<std::uint64_t>(field_at<std::uint64_t>(data, k_data_section), data.size());
    Record rest = Record(data).subspan(start);
    rest = rest.first(std::min<std::uint64_t>(field_at<std::uint64_t>(data, k_data_section + 8), rest.size()));
    for (std::size_t size = 0;
         (size = field_at<perf_event_header>(rest, 0).size) >= sizeof(perf_event_header) && size <= rest.size();) {
        records.push_back(rest.first(size));
        rest = rest.subspan(size);
    }
    return records;
}

} // namespace

void forget_mappings_at_exec(std::string& data)
{
    const std::vector<Record> records = data.starts_with("PERFILE2") ? records_of(data) : std::vector<Record>();
    std::map<std::uint32_t, std::uint64_t> last_exec;
    for (const Record record : records) {
        const auto header = field_at<perf_event_header>(record, 0);
        if (header.type == PERF_RECORD_COMM && (header.misc & PERF_RECORD_MISC_COMM_EXEC) != 0) {
            std::uint64_t& time = last_exec[field_at<std::uint32_t>(record, k_process_field)];
            time = std::max(time, time_after(record, k_command_field));
        }
    }
    for (const Record record : records) {
        auto header = field_at<perf_event_header>(record, 0);
        const auto exec = last_exec.find(field_at<std::uint32_t>(record, k_process_field));
        if (exec == last_exec.end()) {
            continue;
        }
        if (header.type == PERF_RECORD_FORK && field_at<std::uint32_t>(record, k_process_field + 4) != exec->first) {
            // This tells perf not to hand the parent's mappings down.
            header.misc |= PERF_RECORD_MISC_FORK_EXEC;
            std::memcpy(record.data(), &header, sizeof header);
        } else if (header.type == PERF_RECORD_MMAP2 && record.size() >= k_module_field + 8 &&
                   time_after(record, k_module_field) < exec->second) {
            std::memcpy(record.data() + k_module_field, "//anon", sizeof "//anon");
        }
    }
}

} // namespace lamarck::tools::diagnose
