#include "tools/bench/server_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>
#include <utility>

#include "core/base/status.h"
#include "tools/bench/bench.h"

namespace reel::bench {

absl::StatusOr<std::unique_ptr<ServerProcess>> ServerProcess::Start(
    std::vector<std::string> arguments, const std::string& before_address) {
  const std::string name = arguments.front();
  for (const std::filesystem::path& directory :
       {std::filesystem::path("/usr/sbin"),
        std::filesystem::canonical("/proc/self/exe").parent_path()}) {
    if (exists(directory / name)) arguments.front() = directory / name;
  }
  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string& word) { return word.data(); });

  std::unique_ptr<ServerProcess> process(new ServerProcess);
  const std::string log = process->files_ / "log";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  const int error = posix_spawnp(&process->pid_, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return NotFound("cannot run {}; is it installed?", name);

  process->measured_ = {process->pid_};
  REEL_RETURN_IF_ERROR(process->WaitForAddress(name, before_address));
  return process;
}

absl::Status ServerProcess::WaitForAddress(const std::string& name,
                                           const std::string& before_address) {
  constexpr double kTimeoutSeconds = 30;
  const double deadline = Seconds() + kTimeoutSeconds;
  std::string log;
  while (Seconds() < deadline) {
    log = (std::ostringstream() << std::ifstream(files_ / "log").rdbuf()).str();
    const size_t found = log.find(before_address);
    if (found != std::string::npos && log.ends_with('\n')) {
      std::istringstream(log.substr(found + before_address.size())) >> address_;
      return absl::OkStatus();
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return DeadlineExceeded("{} did not start: {}", name, log);
}

absl::StatusOr<std::unique_ptr<ServerProcess>> ServerProcess::StartCluster(
    const ClusterFiles& files, const std::vector<std::string>& reeld_arguments) {
  std::vector<std::string> arguments = {
      "env", "REEL_BIN_DIR=" + std::filesystem::canonical("/proc/self/exe").parent_path().string(),
      REEL_SOURCE_DIR "/tools/cluster.sh", files.directory};
  arguments.insert(arguments.end(), reeld_arguments.begin(), reeld_arguments.end());
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<ServerProcess> process,
                        Start(std::move(arguments), "grpc="));
  process->measured_.clear();
  for (const std::string node : ClusterFiles::kNodes) {
    process->measured_.insert(process->measured_.end(),
                              {files.Pid("reeld-" + node), files.Pid("nats-" + node)});
  }
  return process;
}

ServerProcess::~ServerProcess() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

double ServerProcess::cpu_seconds() const {
  double seconds = 0;
  for (const pid_t pid : measured_) {
    if (clockid_t clock = 0; clock_getcpuclockid(pid, &clock) == 0) seconds += Seconds(clock);
  }
  return seconds;
}

int64_t ServerProcess::SumOfLines(const std::string& file, const std::string& name) const {
  int64_t sum = 0;
  for (const pid_t pid : measured_) {
    std::ifstream lines(fmt::format("/proc/{}/{}", pid, file));
    for (std::string word; lines >> word;) {
      if (word != name) continue;
      int64_t value = 0;
      lines >> value;
      sum += value;
      break;
    }
  }
  return sum;
}

int64_t ServerProcess::resident_bytes() const { return 1024 * SumOfLines("status", "VmRSS:"); }
int64_t ServerProcess::peak_bytes() const { return 1024 * SumOfLines("status", "VmHWM:"); }
int64_t ServerProcess::written_bytes() const { return SumOfLines("io", "write_bytes:"); }

void ServerProcess::Stop() {
  kill(pid_, SIGTERM);
  waitpid(pid_, nullptr, 0);
  pid_ = 0;
}

}  // namespace reel::bench
