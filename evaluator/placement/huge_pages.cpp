#include "evaluator/placement/huge_pages.hpp"

#include "support/text.hpp"

#include <array>
#include <cstring>
#include <fstream>

#include <fmt/core.h>
#include <unistd.h>

namespace lamarck::evaluator {
using problems::HugePages;
namespace {

constexpr std::string_view k_tunable = "glibc.malloc.hugetlb=";

std::string first_line(const std::filesystem::path& file)
{
    std::ifstream stream(file);
    std::string line;
    std::getline(stream, line);
    return line;
}

bool glibc_has_tunable()
{
    std::array<char, 64> version{};
    return ::confstr(_CS_GNU_LIBC_VERSION, version.data(), version.size()) > 0 &&
           ::strverscmp(version.data(), "glibc 2.35") >= 0;
}

} // namespace

std::string HugePageSupport::obstacle(HugePages kind) const
{
    if (kind == HugePages::off || (kind == HugePages::transparent && transparent == Transparent::always)) {
        return "";
    }
    if (!has_tunable) {
        return R"(huge pages need glibc 2.35 or later; remove "huge_pages", or preload libhugetlbfs under "env")";
    }
    if (kind == HugePages::transparent && transparent == Transparent::never) {
        return "transparent huge pages are switched off; write madvise to /sys/kernel/mm/transparent_hugepage/enabled, "
               "or remove this value";
    }
    return kind == HugePages::reserved && !has_reserved
               ? "no huge pages are reserved; set vm.nr_hugepages with sysctl, or remove this value"
               : "";
}

HugePageSupport find_huge_page_support(const std::filesystem::path& root)
{
    using Transparent = HugePageSupport::Transparent;
    const std::string modes = first_line(root / "sys/kernel/mm/transparent_hugepage/enabled");
    const auto has_pages = [&](const char* name) {
        const std::string count = first_line(root / "proc/sys/vm" / name);
        return !count.empty() && count != "0";
    };
    return {glibc_has_tunable(),
            support::contains(modes, "[always]")    ? Transparent::always
            : support::contains(modes, "[madvise]") ? Transparent::on_request
                                                    : Transparent::never,
            has_pages("nr_hugepages") || has_pages("nr_overcommit_hugepages")};
}

std::string with_huge_pages(std::string_view tunables, HugePages kind)
{
    std::vector<std::string> settings = support::split_words(support::replace_all(tunables, ":", " "));
    std::erase_if(settings, [](const std::string& setting) { return setting.starts_with(k_tunable); });
    if (kind != HugePages::off) {
        settings.push_back(fmt::format("{}{}", k_tunable, kind == HugePages::transparent ? 1 : 2));
    }
    return support::join(settings, ":");
}

} // namespace lamarck::evaluator
