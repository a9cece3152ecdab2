#pragma once

#include "ga/guided/acquisition_function.hpp"
#include "ga/guided/surrogate.hpp"

namespace lamarck::ga::guided {

/// How the relatives would choose the next proposal.
struct Counsel {
    std::unique_ptr<Judge> judge; ///< Null if this one is left to the problem's own results.
    bool stays_near = false;      ///< It is to differ from the best so far in one gene.
};

/// The relatives get the first proposals, and ever fewer as results come in or fail to bear them out.
/// Without a heritage it draws nothing from `random`.
Counsel counsel(const Context& context, const Surrogate& surrogate, const std::vector<Pending>& pending,
                support::Random& random);

} // namespace lamarck::ga::guided
