#pragma once

#include "tools/project/scratch_dir.hpp"
#include "tools/project/words.hpp"

namespace lamarck::tools::project {

enum class Family { gcc, clang, icx, icc };

enum class Language { c, cpp, fortran };

struct Compiler {
    Words command;
    Family family = Family::gcc;
    Language language = Language::c;
    std::string version;

    std::string name() const;
    bool is_intel() const { return family == Family::icx || family == Family::icc; }
};

/// By the file's extension; nothing if it is not a source file.
std::optional<Language> language_of(const std::filesystem::path& source);

/// True for names like `cc`, `g++-12`, `mpif90` and `x86_64-linux-gnu-gcc`.
bool is_compiler_name(const std::string& name);

/// The command in $CC, $CXX or $FC, or else the system's compiler.
Words default_compiler(Language language);

/// Runs `--version`, since a compiler can have any name. Throws InputError if it is missing or of no known family.
Compiler identify(ScratchDir& scratch, Words command, Language language);

/// The compiler's `__VERSION__`; empty if it defines none.
std::string version_macro(ScratchDir& scratch, const Compiler& compiler);

/// Whether these flags let the compiler use fused multiply-add instructions.
bool has_fused_math(ScratchDir& scratch, const Compiler& compiler, const Words& flags);

} // namespace lamarck::tools::project
