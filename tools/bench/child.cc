#include "tools/bench/child.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>
#include <utility>

#include "core/match/status.h"
#include "tools/bench/bench.h"

namespace reel::bench {

absl::StatusOr<std::unique_ptr<Child>> Child::Start(std::vector<std::string> arguments,
                                                    const std::string& before_address) {
  const std::string name = arguments.front();
  for (const std::filesystem::path& directory :
       {std::filesystem::path("/usr/sbin"),
        std::filesystem::canonical("/proc/self/exe").parent_path()}) {
    if (exists(directory / name)) arguments.front() = directory / name;
  }
  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string& word) { return word.data(); });

  std::unique_ptr<Child> child(new Child);
  const std::string log = child->files_ / "log";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  const int error = posix_spawnp(&child->pid_, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return NotFound("cannot run {}; is it installed?", name);

  std::string said;
  for (const double end = Seconds() + 30; Seconds() < end;) {
    said = (std::ostringstream() << std::ifstream(log).rdbuf()).str();
    if (const size_t found = said.find(before_address);
        found != std::string::npos && said.ends_with('\n')) {
      std::istringstream(said.substr(found + before_address.size())) >> child->address_;
      return child;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return DeadlineExceeded("{} did not start: {}", name, said);
}

Child::~Child() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

double Child::cpu_seconds() const {
  clockid_t clock = 0;
  return clock_getcpuclockid(pid_, &clock) == 0 ? Seconds(clock) : 0;
}

int64_t Child::StatusBytes(const std::string& name) const {
  std::ifstream status(fmt::format("/proc/{}/status", pid_));
  for (std::string word; status >> word && word != name;) {
  }
  int64_t kilobytes = 0;
  status >> kilobytes;
  return kilobytes << 10;
}

int64_t Child::resident_bytes() const { return StatusBytes("VmRSS:"); }
int64_t Child::peak_bytes() const { return StatusBytes("VmHWM:"); }

void Child::Stop() {
  kill(pid_, SIGTERM);
  waitpid(std::exchange(pid_, 0), nullptr, 0);
}

uint16_t FreePort() {
  const int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof(address);
  auto* name = reinterpret_cast<sockaddr*>(&address);
  if (bind(fd, name, size) == 0) getsockname(fd, name, &size);
  close(fd);
  return ntohs(address.sin_port);
}

}  // namespace reel::bench
