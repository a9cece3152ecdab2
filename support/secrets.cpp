#include "support/secrets.hpp"

#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <vector>

#include <fmt/core.h>
#include <unistd.h>

namespace lamarck::support {
namespace {

constexpr std::size_t k_shortest_secret = 5;
/// Anything shorter may be part of an unrelated word or number.
constexpr std::size_t k_shortest_distinctive = 8;
/// No word or number of this length turns up in output by chance.
constexpr std::size_t k_shortest_unmistakable = 16;

/// One way in which a secret may be written.
struct SecretSpelling {
    std::string text;
    std::string placeholder;
};

using SecretSpellings = std::vector<SecretSpelling>;

enum class Secrecy { none, possible, certain };

bool is_ascii_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// In lower case, each after an underscore: `_api_key` for `apiKey2`.
std::string spaced_words_of(std::string_view name)
{
    std::string words;
    char previous = '_';
    for (const char c : name) {
        if (is_ascii_letter(c)) {
            words += !is_ascii_letter(previous) || (previous >= 'a' && c < 'a') ? "_" : "";
            words += c;
        }
        previous = c;
    }
    return to_lower(words);
}

Secrecy secrecy_of(std::string_view name)
{
    const std::string words = spaced_words_of(name);
    const auto has_any = [&](std::initializer_list<std::string_view> parts, bool at_end) {
        return std::any_of(parts.begin(), parts.end(), [&](std::string_view part) {
            return at_end ? words.ends_with(part) : contains(words + "_", part);
        });
    };
    if (has_any({"token", "secret", "password", "passwd", "passphrase", "passcode", "credential", "credentials",
                 "apikey", "api_key", "access_key", "secret_key", "private_key", "license_key", "licence_key",
                 "sshpass", "db_pass", "mysql_pwd"},
                true)) {
        return Secrecy::certain;
    }
    return has_any({"token", "secret", "passw",    "passphrase", "credential", "licens", "licenc",          "key_",
                    "keys_", "_pass_", "_pw_",     "_pwd_",      "_creds_",    "auth_",  "_authorization_", "_bearer_",
                    "_pat_", "_jwt_",  "_cookie_", "_webhook_"},
                   false) &&
                   words != "_pwd"
               ? Secrecy::possible
               : Secrecy::none;
}

bool is_secret_value(std::string_view value, Secrecy secrecy)
{
    if (secrecy == Secrecy::none || value.size() < k_shortest_secret) {
        return false;
    }
    const std::string lower = to_lower(value);
    for (const std::string_view setting : {"false", "enabled", "disabled", "default", "unset", "required"}) {
        if (lower == setting) {
            return false;
        }
    }
    if (std::error_code ignored; contains(value, "/") && std::filesystem::exists(value, ignored)) {
        return false;
    }
    if (secrecy == Secrecy::certain || value.size() >= k_shortest_unmistakable) {
        return true;
    }
    return value.size() >= k_shortest_distinctive && !parse_real(value) &&
           !std::all_of(value.begin(), value.end(), is_ascii_letter);
}

/// The passwords of `scheme://user:password@host`, and long tokens that stand in place of the user.
std::vector<std::string_view> passwords_in_urls(std::string_view value)
{
    constexpr std::string_view k_separator = "://";
    std::vector<std::string_view> passwords;
    for (std::size_t at = value.find(k_separator); at != std::string_view::npos; at = value.find(k_separator, at + 1)) {
        std::string_view authority = value.substr(at + k_separator.size());
        authority = authority.substr(0, authority.find_first_of("/ \t\n"));
        if (const std::size_t end = authority.rfind('@'); end != std::string_view::npos) {
            const std::string_view user = authority.substr(0, end);
            const std::size_t colon = user.find(':');
            if (colon != std::string_view::npos) {
                // A short password is still recognised with what surrounds it.
                passwords.push_back(end - colon > k_shortest_secret ? user.substr(colon + 1)
                                                                    : authority.substr(0, end + 1));
            }
            if (std::min(colon, end) >= k_shortest_unmistakable) {
                passwords.push_back(user.substr(0, colon));
            }
        }
    }
    return passwords;
}

std::string with_backslashes(std::string_view value, std::string_view special)
{
    std::string escaped;
    for (const char c : value) {
        if (special.find(c) == std::string_view::npos) {
            escaped += c;
        } else {
            escaped += {'\\', c == '\n' ? 'n' : c == '\t' ? 't' : c == '\r' ? 'r' : c};
        }
    }
    return escaped;
}

std::string percent_encoded(std::string_view value)
{
    std::string encoded;
    for (const char c : value) {
        const bool is_plain = is_ascii_letter(c) || is_digit(c) || contains("-._~", {&c, 1});
        encoded += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return encoded;
}

void add_spellings(std::string_view secret, const std::string& placeholder, SecretSpellings& spellings)
{
    for (const std::string& text : {
             std::string(secret),
             replace_all(secret, "'", R"('\'')"),                  // set -x
             replace_all(secret, "'", R"('"'"')"),                 // Python's shlex, and dash
             with_backslashes(secret, "\"\\$`"),                   // export -p
             with_backslashes(secret, " !\"$&'()*,;<>?[\\]^`{|}"), // printf %q
             with_backslashes(secret, "'\\\n\t\r"),                // $'...', and Python's repr
             with_backslashes(secret, "\"\\\n\t\r"),               // JSON
             percent_encoded(secret),
         }) {
        if (std::none_of(spellings.begin(), spellings.end(), [&](const auto& one) { return one.text == text; })) {
            spellings.push_back({text, placeholder});
        }
    }
}

void add_secrets_of(std::string_view variable, SecretSpellings& spellings)
{
    const std::size_t equals = variable.find('=');
    if (equals == std::string_view::npos) {
        return;
    }
    const std::string_view name = variable.substr(0, equals);
    const std::string_view value = trim(variable.substr(equals + 1));
    const std::string placeholder = fmt::format("[{}]", name);
    for (const std::string_view password : passwords_in_urls(value)) {
        add_spellings(password, placeholder, spellings);
    }
    // Bash exports a function, such as get_token, as a variable.
    if (name.starts_with("BASH_FUNC_") || !is_secret_value(value, secrecy_of(name))) {
        return;
    }
    add_spellings(value, placeholder, spellings);
    for (const std::string_view line : split_lines(value)) {
        if (is_secret_value(trim(line), Secrecy::possible)) {
            add_spellings(trim(line), placeholder, spellings);
        }
    }
    // As in `Bearer TOKEN`.
    for (const std::string& word : split_words(value)) {
        if (word.size() >= k_shortest_unmistakable) {
            add_spellings(word, placeholder, spellings);
        }
    }
}

/// One secret may hold another.
void sort_longest_first(SecretSpellings& spellings)
{
    std::stable_sort(spellings.begin(), spellings.end(),
                     [](const auto& a, const auto& b) { return a.text.size() > b.text.size(); });
}

/// Worked out again only when a variable has been set or removed, which changes the addresses in `environ`.
std::shared_ptr<const SecretSpellings> own_secrets()
{
    static std::mutex mutex;
    static std::vector<const char*> known;
    static auto spellings = std::make_shared<const SecretSpellings>();
    std::vector<const char*> variables;
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
        variables.push_back(*entry);
    }
    const std::lock_guard lock(mutex);
    if (variables != known) {
        SecretSpellings found;
        for (const char* variable : variables) {
            add_secrets_of(variable, found);
        }
        sort_longest_first(found);
        spellings = std::make_shared<const SecretSpellings>(std::move(found));
        known = std::move(variables);
    }
    return spellings;
}

/// Whether `text[start, end)` is only a part of a longer word or number.
bool is_embedded(std::string_view text, std::size_t start, std::size_t end)
{
    const auto is_word_part = [&](std::size_t at) {
        const bool is_decimal_point =
            text[at] == '.' && at > 0 && at + 1 < text.size() && is_digit(text[at - 1]) && is_digit(text[at + 1]);
        return is_ascii_letter(text[at]) || is_digit(text[at]) || is_decimal_point;
    };
    return (start > 0 && is_word_part(start - 1) && is_word_part(start)) ||
           (end < text.size() && is_word_part(end) && is_word_part(end - 1));
}

void replace_spelling(std::string& text, const SecretSpelling& spelling)
{
    const std::string& secret = spelling.text;
    const bool is_number = std::all_of(secret.begin(), secret.end(), is_digit);
    const bool must_stand_alone = secret.size() < (is_number ? k_shortest_unmistakable : k_shortest_distinctive);
    std::string result;
    std::size_t copied = 0;
    for (std::size_t at = text.find(secret); at != std::string::npos;
         at = text.find(secret, std::max(at + 1, copied))) {
        if (!must_stand_alone || !is_embedded(text, at, at + secret.size())) {
            result.append(text, copied, at - copied).append(spelling.placeholder);
            copied = at + secret.size();
        }
    }
    if (copied > 0) {
        text = std::move(result.append(text, copied));
    }
}

std::string replace_spellings(std::string text, const SecretSpellings& spellings)
{
    for (const SecretSpelling& spelling : spellings) {
        replace_spelling(text, spelling);
    }
    return text;
}

} // namespace

std::string without_secrets(std::string text)
{
    return text.empty() ? text : replace_spellings(std::move(text), *own_secrets());
}

std::string without_secrets(std::string text, std::span<const std::string> variables)
{
    if (text.empty()) {
        return text;
    }
    SecretSpellings spellings = *own_secrets();
    for (const std::string& variable : variables) {
        add_secrets_of(variable, spellings);
    }
    sort_longest_first(spellings);
    return replace_spellings(std::move(text), spellings);
}

bool names_a_secret(std::string_view name)
{
    return secrecy_of(name) == Secrecy::certain;
}

} // namespace lamarck::support
