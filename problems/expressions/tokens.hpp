#pragma once

#include "problems/values/value.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace lamarck::problems {

struct Token {
    enum class Kind { literal, word, symbol, invalid, end };

    Kind kind = Kind::end;
    std::string_view text;
    std::size_t column = 0; ///< Counted from 1.
    Value value;            ///< Of a literal.
    std::string complaint;  ///< Of an invalid token: what is wrong, and the remedy.
};

/// The tokens of an expression, which point into `text`. The last one is `end` or `invalid`.
std::vector<Token> tokenize(std::string_view text);

bool is_keyword(std::string_view word);

/// As an expression needs them. A name that is no plain word stands in backticks.
std::string spell_name(std::string_view name);
std::string spell_literal(Value value);

} // namespace lamarck::problems
