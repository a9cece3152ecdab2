#include "cli/parsing/units.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace lamarck::cli {

void add_units(const Command& command, problems::Units& target)
{
    command.options("--unit", "NAME=UNIT", "The unit that the charts show for a metric or objective, such as time=ms",
                    [&target](const std::string& text) {
                        const std::size_t sign = text.rfind('=');
                        if (sign == std::string::npos || sign == 0) {
                            throw support::InputError("give a metric and its unit, like time=ms");
                        }
                        target[std::string(support::trim(text.substr(0, sign)))] = support::trim(text.substr(sign + 1));
                    });
}

} // namespace lamarck::cli
