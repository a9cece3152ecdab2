// Reads exactly what the generator reads, so that a file accepted here also works without lamarck.

#include "problems/exastencils/knowledge_source.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <limits>

#include <fmt/core.h>

namespace lamarck::problems {
namespace fs = std::filesystem;
using support::in_quotes;

class KnowledgeParser {
public:
    KnowledgeParser(KnowledgeSource& result, std::string_view text, fs::path file, const KnowledgeParser* importer,
                    std::uint64_t& bytes_read)
        : m_result(result), m_text(text), m_rest(text), m_file(std::move(file)), m_importer(importer),
          m_bytes_read(bytes_read)
    {
    }

    void parse()
    {
        m_result.content.m_sources.push_back(m_file);
        m_bytes_read += m_text.size();
        if (m_bytes_read > k_max_knowledge_bytes || m_result.content.m_sources.size() > k_max_knowledge_imports) {
            refuse(fmt::format("more than the limit of {} or {} imports in all; import each file once",
                               support::format_bytes(k_max_knowledge_bytes), k_max_knowledge_imports));
        }
        for (skip_space(); !m_rest.empty(); skip_space()) {
            statement();
        }
        copy_source();
    }

private:
    [[noreturn]] void refuse(std::string_view message) const
    {
        const auto line = 1 + std::count(m_text.begin(), m_rest.begin(), '\n');
        throw support::InputError(fmt::format("{}:{}: {}", m_file.string(), line, message));
    }

    [[noreturn]] void unexpected(std::string_view wanted, std::string_view remedy) const
    {
        const std::string_view line = support::trim(m_rest.substr(0, m_rest.find('\n')));
        refuse(fmt::format("expected {}, found {}; {}", wanted, m_rest.empty() ? "the end" : in_quotes(line), remedy));
    }

    /// Appends the source read so far to the result's text, and returns the new length of that text.
    std::size_t copy_source()
    {
        const std::size_t here = m_text.size() - m_rest.size();
        m_result.text += m_text.substr(m_copied, here - m_copied);
        m_copied = here;
        return m_result.text.size();
    }

    void skip_space()
    {
        while (!m_rest.empty()) {
            if (m_rest.starts_with("//")) {
                m_rest.remove_prefix(std::min(m_rest.find('\n'), m_rest.size()));
            } else if (m_rest.starts_with("/*")) {
                const auto end = m_rest.find("*/", 2);
                if (end == std::string_view::npos) {
                    refuse("this comment never ends; close it with */");
                }
                m_rest.remove_prefix(end + 2);
            } else if (support::is_space(m_rest.front())) {
                m_rest.remove_prefix(1);
            } else if (m_rest.starts_with("\xC2\xA0")) {
                m_rest.remove_prefix(2);
            } else {
                return;
            }
        }
    }

    bool accept(std::string_view symbol)
    {
        skip_space();
        const bool found = m_rest.starts_with(symbol);
        m_rest.remove_prefix(found ? symbol.size() : 0);
        return found;
    }

    std::string_view peek_word() const
    {
        const auto is_part = [](char c) { return support::is_name_part(c) && static_cast<unsigned char>(c) < 0x80; };
        return {m_rest.begin(), std::find_if_not(m_rest.begin(), m_rest.end(), is_part)};
    }

    std::string_view unexpected_character_remedy() const
    {
        switch (m_rest.front()) {
        case '#':
            return "comments start with //";
        case ';':
            return "statements take no semicolon";
        case ',':
            return "decimals take a point, and a list goes in { }";
        default:
            return "write one plain value for each key; there is no arithmetic, and comments do not nest";
        }
    }

    void statement()
    {
        const std::string name(peek_word());
        if (name.empty() || support::is_digit(name.front())) {
            unexpected("the name of a key", unexpected_character_remedy());
        }
        copy_source();
        m_rest.remove_prefix(name.size());
        if (name == "import") {
            return import_file();
        }
        KnowledgeFile::Entry entry{name, {}};
        entry.appends = accept("+=");
        if (!entry.appends && !accept("=")) {
            unexpected(fmt::format("'=' after {}", in_quotes(name)), "write name = value, and comments after //");
        }
        skip_space();
        const std::size_t begin = copy_source();
        const bool is_braced = accept("{");
        entry.is_list = is_braced || entry.appends;
        entry.values = is_braced ? list() : std::vector{value()};
        m_result.value_spans.push_back({name, begin, copy_source(), entry.appends});
        m_result.content.set(std::move(entry));
        if (m_result.content.entries().size() > k_max_knowledge_keys) {
            refuse(
                fmt::format("more than the limit of {} keys; check that it is the right file", k_max_knowledge_keys));
        }
    }

    void import_file()
    {
        skip_space();
        if (!m_rest.starts_with('"') && !m_rest.starts_with('\'')) {
            unexpected("a file name after 'import'", "put it in quotes");
        }
        const std::string name = string().text();
        std::error_code error;
        const fs::path file = fs::canonical(m_file.parent_path() / name, error);
        if (error || !fs::is_regular_file(file, error)) {
            refuse(fmt::format("the imported file {} does not exist; its path starts at this file's folder",
                               in_quotes(name)));
        }
        for (const KnowledgeParser* open = this; open != nullptr; open = open->m_importer) {
            if (fs::equivalent(open->m_file, file, error)) {
                refuse(fmt::format("importing {} leads back to this file; remove one of the imports", in_quotes(name)));
            }
        }
        m_copied = m_text.size() - m_rest.size();
        m_result.text += fmt::format("// import \"{}\"\n", name);
        KnowledgeParser(m_result, support::read_text(file, k_max_knowledge_bytes), file, this, m_bytes_read).parse();
        m_result.text += fmt::format("{}// End of \"{}\"{}", m_result.text.ends_with('\n') ? "" : "\n", name,
                                     m_rest.starts_with('\n') ? "" : "\n");
    }

    std::vector<Value> list()
    {
        std::vector<Value> values;
        while (!accept("}")) {
            if (!values.empty() && !accept(",")) {
                unexpected("',' or '}'", "separate the values of a list by commas, and close it");
            }
            values.push_back(value());
        }
        return values;
    }

    Value value()
    {
        const bool is_negative = accept("-");
        skip_space();
        if (!m_rest.empty() && support::is_digit(m_rest.front())) {
            return number(is_negative);
        }
        if (!is_negative && (m_rest.starts_with('"') || m_rest.starts_with('\''))) {
            return string();
        }
        const std::string_view word = peek_word();
        if (is_negative || (word != "true" && word != "false")) {
            unexpected("a value", "write true or false in lower case, a number like 0.5 or -2, or text in straight "
                                  "quotes, and no comma after the last of a list");
        }
        m_rest.remove_prefix(word.size());
        return Value(word == "true");
    }

    Value string()
    {
        const auto end = m_rest.find_first_of(std::string{m_rest.front(), '\n', '\0'}, 1);
        if (end == std::string_view::npos || m_rest[end] != m_rest.front()) {
            unexpected("a closed string", "close it on the same line; a backslash escapes nothing");
        }
        const Value text(m_rest.substr(1, end - 1));
        m_rest.remove_prefix(end + 1);
        return text;
    }

    std::size_t number_length() const
    {
        const auto after_digits = [&](std::size_t from) {
            return std::min(m_rest.find_first_not_of("0123456789", from), m_rest.size());
        };
        const auto is_at = [&](std::size_t at, std::string_view any_of) {
            return at < m_rest.size() && any_of.find(m_rest[at]) != std::string_view::npos;
        };
        std::size_t end = after_digits(0);
        end = is_at(end, ".") ? after_digits(end + 1) : end;
        const std::size_t exponent = end + (is_at(end + 1, "+-") ? 2 : 1);
        return is_at(end, "eE") && is_at(exponent, "0123456789") ? after_digits(exponent) : end;
    }

    Value number(bool is_negative)
    {
        const std::string_view digits = m_rest.substr(0, number_length());
        const std::string text = (is_negative ? "-" : "") + std::string(digits);
        const bool is_whole = std::all_of(digits.begin(), digits.end(), support::is_digit);
        const auto real = support::parse_real(text);
        if (!real || (is_whole && std::abs(*real) > std::numeric_limits<std::int32_t>::max())) {
            refuse(fmt::format("{} is out of the generator's range; integers go up to 2147483647", in_quotes(text)));
        }
        m_rest.remove_prefix(digits.size());
        return is_whole ? Value(static_cast<std::int64_t>(*real)) : Value(*real);
    }

    KnowledgeSource& m_result;
    std::string_view m_text;
    std::string_view m_rest;
    fs::path m_file;
    const KnowledgeParser* m_importer;
    std::uint64_t& m_bytes_read;
    std::size_t m_copied = 0; ///< How much of the text is in the result's.
};

KnowledgeFile KnowledgeFile::read(const fs::path& file)
{
    return parse(support::read_text(file, k_max_knowledge_bytes), file);
}

KnowledgeFile KnowledgeFile::parse(std::string_view text, const fs::path& file)
{
    return KnowledgeSource::parse(text, file).content;
}

KnowledgeSource KnowledgeSource::parse(std::string_view text, const fs::path& file)
{
    KnowledgeSource result;
    std::uint64_t bytes_read = 0;
    KnowledgeParser(result, text, file, nullptr, bytes_read).parse();
    return result;
}

} // namespace lamarck::problems
