// What tools/cluster.sh keeps in its directory. Processes have names such as "reeld-a" and
// "nats-c".
#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <fstream>
#include <iomanip>
#include <string>

namespace reel {

struct ClusterFiles {
  static constexpr std::array<const char*, 3> kNodes = {"a", "b", "c"};

  pid_t Pid(const std::string& process) const {
    pid_t pid = 0;
    std::ifstream(directory + "/" + process + ".pid") >> pid;
    return pid;
  }

  std::string Grpc(const std::string& node) const { return Address(node, "grpc="); }
  std::string Http(const std::string& node) const { return Address(node, "http="); }

  // Where a NATS server takes clients.
  std::string Nats(const std::string& node) const {
    std::ifstream config(directory + "/nats-" + node + ".conf");
    std::string word;
    while (config >> word && word != "listen:") continue;
    config >> std::quoted(word);
    return word;
  }

  // The NATS server that was last to say that it leads the shard's log.
  std::string LeaderOf(uint32_t shard) const {
    const std::string news = "new stream leader for '$G > reel-" + std::to_string(shard) + "-";
    std::string leader;
    std::string latest;
    for (const std::string node : kNodes) {
      std::ifstream log(directory + "/nats-" + node + ".log");
      for (std::string line; std::getline(log, line);) {
        if (line.find(news) == std::string::npos) continue;
        const std::string from_time = line.substr(line.find(' '));
        if (from_time < latest) continue;
        latest = from_time;
        leader = "nats-" + node;
      }
    }
    return leader;
  }

  std::string directory;

 private:
  std::string Address(const std::string& node, const std::string& label) const {
    std::ifstream ready(directory + "/reeld-" + node + ".out");
    for (std::string word; ready >> word;) {
      if (word.starts_with(label)) return word.substr(label.size());
    }
    return "";
  }
};

}  // namespace reel
