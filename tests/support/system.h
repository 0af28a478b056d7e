// Files and processes that a test makes, and that go with it.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace reel::test {

class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  std::string operator/(std::string_view name) const { return path_ / name; }
  std::string Write(std::string_view name, std::string_view bytes) const;  // Gives the path.
  std::vector<std::string> Names() const;

 private:
  std::filesystem::path path_;
};

std::string ReadFile(const std::string& path);
bool IsPrivate(const std::string& path);  // To its owner.

struct Outcome {
  int code = 0;  // 128 plus the signal, if one ended it.
  std::string out;
  std::string err;
};

// A program of this build, or one named by its whole path. It is killed if it is still running.
class Process {
 public:
  explicit Process(std::vector<std::string> arguments);
  ~Process();

  std::string FirstLine();              // Waits for it.
  bool Says(std::string_view message);  // Waits for it on standard error.
  std::string Errors() const;           // All that it has written there so far.
  bool running();
  Outcome Wait();
  void Send(int signal) const;
  Outcome Signal(int signal);  // Sends it, and waits.

 private:
  TempDir files_;
  pid_t pid_ = 0;
  int status_ = 0;
};

inline Outcome Execute(std::vector<std::string> arguments) {
  return Process(std::move(arguments)).Wait();
}

// Whether this run's clients reach services over HTTP, and not gRPC. CTest sets REEL_FRONT=http for
// a second run of the tests that use a transport.
bool UsesHttp();
inline constexpr std::string_view kHttpScheme = "http://";
// Of a service's two ports, the address that this run's clients use.
std::string ClientAddress(const std::string& grpc, const std::string& http);

// A real reeld on free loopback ports. `listen` is gRPC's, or HTTP's if it is a URL.
class Daemon {
 public:
  explicit Daemon(const std::string& data, const std::string& listen = "127.0.0.1:0",
                  std::vector<std::string> more = {});

  Process process;
  std::string grpc;
  std::string http;
  std::string address;  // As ClientAddress gives it.
};

}  // namespace reel::test
