#pragma once

#include "tools/fortran/rewrites/proposal.hpp"

#include <set>
#include <vector>

namespace lamarck::tools::fortran {

/// Gives an array a new order of dimensions, and with it all arrays that must keep the same layout: the dummies that
/// it is passed to, their other actual arguments, and its partners in array expressions.
class Relayout {
public:
    Relayout(SideEffects& side_effects, Order order)
        : m_side_effects(side_effects), m_program(side_effects.program()), m_order(std::move(order))
    {
    }

    /// Throws IllegalRewrite where a use of one of the arrays depends on its layout.
    void start_from(const Symbol& array);

    /// If start_from has thrown, those found until then.
    const std::vector<const Symbol*>& arrays() const { return m_arrays; }
    /// The edits for all but the declarations.
    const std::vector<Edit>& edits() const { return m_edits; }

private:
    void link(const Expr& array);
    void link(const Symbol& array);
    void check_declaration(const Symbol& array) const;
    void follow_calls(const Symbol& dummy);
    void check_shapes(const Symbol& dummy, const Expr& actual, const Call& call) const;

    void search(const Expr& expr);
    void reference(const Expr& expr);
    void allocation(const Expr& expr);
    void inquiry(const Expr& array, const Expr& call);
    void argument(const Expr& actual, const Expr& call);
    void conform(const Expr& expr);
    void link_operands(const Expr& expr, const Order& pattern);
    Order pattern_of(const Expr& array) const;
    [[noreturn]] void refuse(const std::string& reason) const;

    SideEffects& m_side_effects;
    const Program& m_program;
    Order m_order;
    std::vector<const Symbol*> m_arrays;
    std::set<const Symbol*> m_known;
    std::vector<Edit> m_edits;

    /// Where the search is: the array, the statement, and the expressions around the present one.
    const Symbol* m_array = nullptr;
    Index m_index = k_nowhere;
    std::vector<const Expr*> m_path;
};

/// The edits for the declarations of arrays that all get this order.
std::vector<Edit> declaration_edits(const Program& program, const std::vector<const Symbol*>& arrays,
                                    const Order& order);

} // namespace lamarck::tools::fortran
