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

/// By the ending of the name; nothing if that is no source file's.
std::optional<Language> language_of(const std::filesystem::path& source);

/// True for names like `cc`, `g++-12`, `mpif90` and `x86_64-linux-gnu-gcc`.
bool is_compiler_name(const std::string& name);

/// What $CC, $CXX or $FC names, or else the system's.
Words default_compiler(Language language);

/// Asks it what it is, since its name may be any. Throws InputError if it is missing or of no known family.
Compiler identify(ScratchDir& bench, Words command, Language language);

/// What it gives programs as `__VERSION__`; empty if it does not say.
std::string version_macro(ScratchDir& bench, const Compiler& compiler);

/// Whether these flags let the compiler use fused multiply-add instructions.
bool has_fused_math(ScratchDir& bench, const Compiler& compiler, const Words& flags);

} // namespace lamarck::tools::project
