#include "results/output_guard/file_kinds.hpp"

#include "problems/file/problem_file.hpp"
#include "problems/file/t1.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/input/byte_stream.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace lamarck::results {
namespace fs = std::filesystem;
using support::Json;
namespace {

std::string first_block_of(const fs::path& file)
{
    try {
        std::error_code ignored;
        return fs::is_regular_file(file, ignored) ? std::string(support::ByteStream(file, UINT64_MAX).next()) : "";
    } catch (const support::InputError&) {
        return "";
    }
}

/// Empty for a file that is larger than any problem file. A stray byte must not leave it unprotected.
std::string short_text_of(const fs::path& file)
{
    try {
        std::error_code ignored;
        return fs::is_regular_file(file, ignored) ? support::to_valid_utf8(support::decode_text(
                                                        support::read_file(file, problems::k_max_problem_bytes), file))
                                                  : "";
    } catch (const support::InputError&) {
        return "";
    }
}

template <typename Type>
bool has_member(const Json& document, std::string_view key)
{
    const Json* member = document.find(key);
    return member != nullptr && member->as<Type>() != nullptr;
}

} // namespace

bool is_problem_file(const fs::path& file)
{
    static const support::Pattern k_key(
        R"re("(?:parameters|exastencils|ConfigurationSpace)"\s*:\s*\{|"stages"\s*:\s*\[|"extends"\s*:\s*")re");
    const std::string text = short_text_of(file);
    const std::string_view start = support::trim(text);
    if (!(start.starts_with('{') || start.starts_with('/')) || k_key.matches(text).empty()) {
        return false;
    }
    try {
        // The types matter, since an exported configuration may have a parameter called "stages".
        const Json document = support::parse_json(text, file.string());
        return has_member<Json::Object>(document, "parameters") || has_member<Json::Array>(document, "stages") ||
               has_member<Json::Object>(document, "exastencils") || has_member<std::string>(document, "extends") ||
               problems::is_t1(document);
    } catch (const support::InputError&) {
        // An export holds its problem, and may have more values than are parsed.
        return !start.starts_with(R"({"schema_version")");
    }
}

bool is_own_page(const fs::path& file)
{
    const std::string start = first_block_of(file);
    return start.starts_with("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                             "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src") &&
           support::contains(start, R"(<link rel="icon" href="data:,">)");
}

bool is_own_log(const fs::path& file)
{
    const std::string start = first_block_of(file);
    return start.starts_with("Process ") && support::contains(start.substr(0, start.find('\n')), " started on ");
}

bool is_own_batch_script(const fs::path& file)
{
    const std::string text = short_text_of(file);
    return support::contains(text, " batch ") && support::contains(text, R"( --script="$0")");
}

} // namespace lamarck::results
