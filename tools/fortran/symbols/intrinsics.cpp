#include "tools/fortran/symbols/intrinsics.hpp"

#include "support/text.hpp"
#include "tools/fortran/syntax/program.hpp"

#include <map>

namespace lamarck::tools::fortran {

namespace {

std::map<std::string, Intrinsic, std::less<>> intrinsic_table()
{
    using enum Intrinsic::Kind;
    std::map<std::string, Intrinsic, std::less<>> table;
    const auto add = [&](Intrinsic::Kind kind, Type result, std::string_view names) {
        for (std::string& name : words_in(names)) {
            table.emplace(std::move(name), Intrinsic{kind, result});
        }
    };
    add(elemental, Type::unknown,
        "abs sqrt exp log log10 sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh erf erfc gamma "
        "log_gamma hypot mod modulo max min sign dim merge conjg aint anint iand ior ieor not ishft ishftc ibits ibset "
        "ibclr shiftl shiftr shifta adjustl adjustr fraction spacing nearest scale bessel_j0 bessel_j1");
    add(elemental, Type::real,
        "real dble float dfloat sngl aimag dimag dreal dabs dsqrt dexp dlog dlog10 alog alog10 dsin dcos dtan dasin "
        "dacos datan datan2 dsinh dcosh dtanh dmax1 dmin1 amax1 amin1 dmod amod dsign dprod cabs "
        "cdabs dint dnint derf derfc");
    add(elemental, Type::integer,
        "int nint floor ceiling ifix idint idnint iabs isign max0 min0 ichar iachar len_trim index scan verify popcnt "
        "leadz trailz exponent");
    add(elemental, Type::complex, "cmplx dcmplx dconjg csqrt cexp cdsqrt cdexp");
    add(elemental, Type::logical, "btest logical isnan lge lgt lle llt");
    add(elemental, Type::character, "char achar");
    add(inquiry, Type::unknown, "huge tiny epsilon new_line");
    add(inquiry, Type::integer, "size lbound ubound shape len kind precision digits bit_size storage_size");
    add(inquiry, Type::logical, "allocated present");
    add(reduction, Type::unknown, "sum product maxval minval any all norm2");
    add(reduction, Type::integer, "count");
    add(scalar, Type::unknown, "dot_product trim repeat");
    add(scalar, Type::integer, "selected_real_kind selected_int_kind");
    add(array, Type::unknown, "matmul transpose reshape cshift eoshift spread pack");
    add(array, Type::integer, "maxloc minloc findloc");
    return table;
}

} // namespace

std::optional<Intrinsic> intrinsic_named(std::string_view name)
{
    static const auto table = intrinsic_table();
    const auto found = table.find(name);
    return found != table.end() ? std::optional(found->second) : std::nullopt;
}

bool calls_intrinsic(const Expr& expr, Intrinsic::Kind kind)
{
    if (!expr.is(Expr::Kind::call) || expr.symbol->role != Symbol::Role::intrinsic) {
        return false;
    }
    const auto intrinsic = intrinsic_named(expr.symbol->name);
    return intrinsic && intrinsic->kind == kind;
}

bool calls_mpi(const Expr& call)
{
    return call.is(Expr::Kind::call) && call.symbol->name.starts_with("mpi_") && call.symbol->definition == nullptr &&
           !call.symbol->is_generic && !call.symbol->is_pointer;
}

bool calls_blocking_mpi(const Expr& call)
{
    return calls_mpi(call) &&
           support::is_among(call.symbol->name, {"mpi_send", "mpi_ssend", "mpi_recv", "mpi_sendrecv"});
}

} // namespace lamarck::tools::fortran
