#include "support/version.hpp"

namespace lamarck::support {

std::string version()
{
    return LAMARCK_VERSION;
}

} // namespace lamarck::support
