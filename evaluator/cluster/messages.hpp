#pragma once

#include "evaluator/cluster/allocation.hpp"
#include "evaluator/machine.hpp"
#include "evaluator/run_plan.hpp"
#include "problems/outcome.hpp"

#include <map>
#include <variant>

/// What the coordinator and the agent in a step say to each other, through srun's standard input and output.
/// They take turns: each message gets one in return.
namespace lamarck::evaluator::message {

/// The agent writes an empty line this often, so that silence means a dead node.
constexpr double k_heartbeat_seconds = 3;

/// The first message to a step. Ready or Error follows.
struct Init {
    std::string definition; ///< As JSON.
    std::string problem_file;

    /// If it is not empty, the node is being probed: it must see this file in the work folder, have the inputs with
    /// their sizes, be able to use the meters, and describe itself.
    std::string work_probe;
    std::map<std::string, std::int64_t> inputs;

    std::size_t share = 0; ///< Which share of the node's cores it gets.
    std::size_t shares = 1;
    std::size_t jobs = 1; ///< Evaluations on the node.
    std::string cache_folder;
    std::uint64_t cache_bytes = 0;
    std::vector<support::Digest> dependency_digests;
    std::string tools;                   ///< A folder for the front of the PATH.
    std::optional<std::string> mpi_type; ///< The user's SLURM_MPI_TYPE.
};

struct Ready {
    Machine machine;
};

/// Starts an evaluation. The agent sends Claim, Enter and Leave, each of which gets a Reply, and finally Done or Error.
struct Evaluate {
    problems::Configuration configuration;
    std::string folder;
    bool is_repeat = false;
    RunPlan run_plan;
    bool needs_preflight = false;
};

/// Asks the agent to watch the processes with this mark until the next message. Both messages get a Reply, and the
/// second says whether the processes exceeded the memory limit.
struct Watch {
    std::string mark;
    std::uint64_t memory = 0;
};

/// The Reply says whether the identity is new.
struct Claim {
    support::Digest identity;
};

/// The Reply comes when it is the sender's turn, and lists the nodes: fewer than wanted if the allocation is too small.
struct Enter {
    bool is_exclusive = false;
    std::size_t nodes = 1;
    std::optional<Watch> watch;
};

/// The Reply says whether watched processes went over their memory.
struct Leave {
    enum class End : std::uint8_t { well, failed, killed };
    End end = End::well;
};

struct Reply {
    bool is_yes = false;
    std::vector<Node> nodes;
};

struct Done {
    problems::Outcome outcome;
    std::string repairs; ///< As JSON, since values point into their process.

    static Done of(problems::Outcome outcome);
    problems::Outcome restored() const;
};

/// An exception that was thrown in the agent.
struct Error {
    bool is_input_error = false;
    std::string text;
};

using Message = std::variant<Init, Ready, Evaluate, Watch, Claim, Enter, Leave, Reply, Done, Error>;

/// One line of text, since Slurm forwards output line by line.
std::string encode(const Message& message);

/// Extracts the messages from a stream and skips all else, such as what a cluster's task prolog prints.
class Decoder {
public:
    /// One read. False at the end of the stream.
    bool fill(int descriptor);
    std::optional<Message> next();

private:
    std::string m_pending;
    std::size_t m_searched = 0;
};

} // namespace lamarck::evaluator::message
