#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace lamarck::tools::fortran {

/// Bytes of a file. A span within a statement may hold continuation marks and the comments between them.
struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;

    bool operator==(const Span&) const = default;
};

struct Token {
    enum class Kind { name, integer, real, string, symbol };

    Kind kind = Kind::symbol;
    /// In lower case, except for a string, which has lost its quotes. `.eq.` and its like are given as `==`.
    std::string text;
    Span span;
};

/// One statement or directive with its continuation lines joined, or a line for the preprocessor.
struct LogicalLine {
    enum class Kind { code, directive, preprocessor };

    Kind kind = Kind::code;
    /// Without comments and continuation marks. A directive starts after its `!`, a preprocessor line after its `#`.
    /// A string that is continued without a leading `&` has a line feed there, since compilers read that differently.
    std::string text;
    /// Only for code.
    std::vector<Token> tokens;
    /// Only for the other kinds.
    Span span;
    std::size_t line = 0;
    std::size_t last_line = 0;
    /// A directive or preprocessor line stands among its lines, so the compiler may see something else.
    bool is_interrupted = false;
};

/// Thrown where a file cannot be understood.
struct SyntaxError {
    std::size_t line = 0;
    std::string reason;
};

/// Splits free-form source. Throws SyntaxError.
std::vector<LogicalLine> split_logical_lines(std::string_view bytes);

/// Everything in `text` that could be a name, in lower case.
std::vector<std::string> words_in(std::string_view text);

} // namespace lamarck::tools::fortran
