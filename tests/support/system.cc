#include "tests/support/system.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <sstream>

#include "tests/support/checks.h"

namespace reel::test {

namespace {

// So that no test, nor any program that it starts, leaves a spool in the user's own directory.
const TempDir state_home;
[[maybe_unused]] const int state_home_is_set =
    setenv("XDG_STATE_HOME", (state_home / "").c_str(), 1);

}  // namespace

TempDir::TempDir() {
  std::string pattern = std::filesystem::temp_directory_path() / "reel-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

TempDir::~TempDir() { remove_all(path_); }

std::string TempDir::Write(std::string_view name, std::string_view bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return *this / name;
}

std::vector<std::string> TempDir::Names() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path_)) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

std::string ReadFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  return (std::ostringstream() << file.rdbuf()).str();
}

bool IsPrivate(const std::string& path) {
  using std::filesystem::perms;
  return (std::filesystem::status(path).permissions() & (perms::group_all | perms::others_all)) ==
         perms::none;
}

Process::Process(std::vector<std::string> arguments) {
  // A sanitized build that has no programs of its own borrows those of another.
  const char* const borrowed = std::getenv("REEL_BIN_DIR");
  const std::filesystem::path programs = borrowed != nullptr ? borrowed : REEL_BIN_DIR;
  arguments[0] = programs / arguments[0];
  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(),
                         [](std::string& argument) { return argument.data(); });
  unsetenv("REEL_SERVER");
  unsetenv("REEL_TOKEN");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // On a terminal, some commands would ask before they act.
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, files_.Write("out", "").c_str(),
                                   O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, files_.Write("err", "").c_str(),
                                   O_WRONLY, 0);
  // Or else it would hold the ports and pipes of this process open.
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  const int error = posix_spawn(&pid_, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::runtime_error("cannot start " + arguments[0]);
}

Process::~Process() { Signal(SIGKILL); }

bool Process::running() {
  if (pid_ != 0 && waitpid(pid_, &status_, WNOHANG) == pid_) pid_ = 0;
  return pid_ != 0;
}

std::string Process::FirstLine() {
  Eventually(
      [&] { return ReadFile(files_ / "out").find('\n') != std::string::npos || !running(); });
  const std::string out = ReadFile(files_ / "out");
  return out.substr(0, out.find('\n'));
}

bool Process::Says(std::string_view message) {
  const auto said = [&] { return Errors().find(message) != std::string::npos; };
  Eventually([&] { return said() || !running(); });
  return said();
}

std::string Process::Errors() const { return ReadFile(files_ / "err"); }

Outcome Process::Wait() {
  if (pid_ != 0) waitpid(pid_, &status_, 0);
  pid_ = 0;
  return {WIFEXITED(status_) ? WEXITSTATUS(status_) : 128 + WTERMSIG(status_),
          ReadFile(files_ / "out"), ReadFile(files_ / "err")};
}

void Process::Send(int signal) const {
  if (pid_ != 0) kill(pid_, signal);
}

Outcome Process::Signal(int signal) {
  Send(signal);
  return Wait();
}

bool UsesHttp() {
  const char* front = std::getenv("REEL_FRONT");
  return front != nullptr && std::string_view(front) == "http";
}

std::string ClientAddress(const std::string& grpc, const std::string& http) {
  return UsesHttp() ? std::string(kHttpScheme) + http : grpc;
}

Daemon::Daemon(const std::string& data, const std::string& listen, std::vector<std::string> more)
    : process([&] {
        const std::string any = "127.0.0.1:0";
        const bool is_url = listen.starts_with(kHttpScheme);
        more.insert(more.begin(), {"reeld", "--data", data, "--listen", is_url ? any : listen,
                                   "--http", is_url ? listen.substr(kHttpScheme.size()) : any});
        return more;
      }()) {
  constexpr std::string_view kReady = "reeld ready grpc=";
  constexpr std::string_view kHttp = " http=";
  const std::string line = process.FirstLine();
  if (!line.starts_with(kReady)) {
    throw std::runtime_error("reeld did not start: " + process.Signal(SIGKILL).err);
  }
  grpc = line.substr(kReady.size(), line.find(kHttp) - kReady.size());
  http = line.substr(line.find(kHttp) + kHttp.size());
  address = ClientAddress(grpc, http);
}

}  // namespace reel::test
