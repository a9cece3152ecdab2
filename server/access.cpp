#include "server/access.hpp"

#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <cerrno>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

namespace lamarck::server {
namespace fs = std::filesystem;
using support::Descriptor;
using support::InputError;
namespace {

constexpr std::size_t k_random_token_bytes = 24;
constexpr std::size_t k_least_token_length = 16;
constexpr std::size_t k_most_token_length = 256;

std::string random_token()
{
    std::array<unsigned char, k_random_token_bytes> bytes{};
    if (::getrandom(bytes.data(), bytes.size(), 0) != static_cast<ssize_t>(bytes.size())) {
        support::throw_system_failure("cannot draw a token");
    }
    std::string token;
    for (const unsigned char byte : bytes) {
        token += fmt::format("{:02x}", byte);
    }
    return token;
}

void create_token_if_missing(const fs::path& file)
{
    const Descriptor output(::open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
    if (output ? !support::write_all(output.get(), random_token() + "\n") : errno != EEXIST) {
        throw InputError(fmt::format("{}: cannot be written: {}; choose another place with --token-file", file.string(),
                                     support::error_text(errno)));
    }
}

bool looks_like_random_token(const fs::path& file)
{
    constexpr std::size_t k_digits = 2 * k_random_token_bytes;
    std::error_code ignored;
    if (!fs::is_regular_file(fs::symlink_status(file, ignored))) {
        return false;
    }
    // A server that was killed, or found the disk full, leaves it empty.
    const std::uintmax_t size = fs::file_size(file, ignored);
    return size == 0 ||
           (size == k_digits + 1 && support::read_file(file, size).find_first_not_of("0123456789abcdef") == k_digits);
}

bool is_state_folder(const fs::path& folder)
{
    return fs::exists(folder / "queue.json") ||
           std::all_of(fs::directory_iterator(folder), fs::directory_iterator(), [](const fs::directory_entry& entry) {
               return entry.path().filename() == "token" || entry.path().filename() == "queue.json-lock";
           });
}

std::string header_of(const Request& request, const std::string& name)
{
    const auto found = request.headers.find(name);
    return found == request.headers.end() ? "" : found->second;
}

} // namespace

void require_private_folder(const fs::path& folder)
{
    struct stat status {};
    if ((::mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) || ::stat(folder.c_str(), &status) != 0) {
        throw InputError(fmt::format("{}: cannot be made: {}; choose another place with --state-dir", folder.string(),
                                     support::error_text(errno)));
    }
    if (!S_ISDIR(status.st_mode) || status.st_uid != ::geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
        throw InputError(fmt::format("{}: holds the queue, so it must be a folder that only you can write to; run "
                                     "`chmod 700` on it, or choose another with --state-dir",
                                     folder.string()));
    }
}

void require_replaceable_token(const fs::path& file, bool is_dedicated)
{
    if (std::error_code ignored;
        fs::exists(fs::symlink_status(file, ignored)) &&
        !(looks_like_random_token(file) && (is_dedicated || is_state_folder(file.parent_path())))) {
        throw InputError(fmt::format("{}: would be replaced by the server's token; move it away, choose another folder "
                                     "with --state-dir, or another file with --token-file",
                                     file.string()));
    }
}

std::string load_token(const fs::path& file)
{
    create_token_if_missing(file);
    const Descriptor input(::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status {};
    if (!input || ::fstat(input.get(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != ::geteuid()) {
        throw InputError(file.string() + ": is not a readable file of your own; name another with --token-file");
    }
    if ((status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
        throw InputError(fmt::format("{}: has the mode {:03o}, so others may know the token; remove the file to get a "
                                     "new one, or run `chmod 600` on it",
                                     file.string(), status.st_mode & ACCESSPERMS));
    }
    std::string bytes(4 * k_most_token_length, '\0');
    bytes.resize(support::read_some(input.get(), bytes).value_or(0));
    std::string token(support::trim(support::decode_text(std::move(bytes), file)));
    const bool is_plain = std::all_of(token.begin(), token.end(), [](char c) { return c > ' ' && c <= '~'; });
    if (!is_plain || token.size() < k_least_token_length || token.size() > k_most_token_length) {
        throw InputError(
            fmt::format("{}: must hold one word of {} to {} ASCII characters; remove the file to get a new token",
                        file.string(), k_least_token_length, k_most_token_length));
    }
    return token;
}

bool has_loopback_host(const Request& request)
{
    const std::string host = support::to_lower(header_of(request, "host"));
    const std::size_t colon = host.find_last_not_of("0123456789");
    const std::string name = colon != std::string::npos && host[colon] == ':' ? host.substr(0, colon) : host;
    return name == "127.0.0.1" || name == "localhost" || name == "[::1]";
}

bool has_own_origin(const Request& request)
{
    return !request.headers.contains("origin") ||
           support::to_lower(header_of(request, "origin")) == "http://" + support::to_lower(header_of(request, "host"));
}

bool has_bearer_token(const Request& request, std::string_view token)
{
    const std::vector<std::string> words = support::split_words(header_of(request, "authorization"));
    if (words.size() != 2 || support::to_lower(words[0]) != "bearer" || words[1].size() != token.size()) {
        return false;
    }
    // Compare in constant time, so that timing does not reveal how many characters were right.
    volatile int difference = 0;
    for (std::size_t i = 0; i < token.size(); ++i) {
        difference = difference | (words[1][i] ^ token[i]);
    }
    return difference == 0;
}

} // namespace lamarck::server
