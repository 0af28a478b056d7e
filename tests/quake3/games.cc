#include "tests/quake3/games.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <regex>
#include <stdexcept>

#include "fmt/format.h"

namespace reel::quake3::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLaunch = REEL_SOURCE_DIR "/integrations/quake3/launch.sh";

void WriteConfig(const std::string& folder, const char* name, const std::string& config) {
  fs::create_directories(folder);
  fs::remove(folder + "/console");
  std::ofstream(folder + "/" + name) << config << "\n";
}

std::vector<std::string> PrepareServer(const std::string& home, const std::string& config,
                                       const std::string& mod) {
  const std::string folder = home + "/" + mod;
  WriteConfig(folder, "test.cfg",
              "set vm_game 0; set g_logsync 1; set sv_floodProtect 0; set g_floodMinTime 0\n"
              "set sv_reconnectlimit 0; set fraglimit 0; set capturelimit 0\n" +
                  config);
  const std::string module = folder + "/qagamex86_64.so";
  if (!fs::exists(module)) fs::create_symlink(kModule, module);
  std::vector<std::string> line = {"/usr/bin/env", "XDG_STATE_HOME=" + home, kLaunch, "server",
                                   home};
  if (mod != "baseoa") line.insert(line.end(), {"+set", "fs_game", mod});
  line.insert(line.end(), {"+exec", "test.cfg"});
  return line;
}

std::vector<std::string> PrepareClient(const reel::test::Display& display, const std::string& home,
                                       const std::string& config) {
  WriteConfig(home + "/baseoa", "autoexec.cfg",
              "set cl_renderer opengl1; set r_mode -1; set r_customwidth 640\n"
              "set r_customheight 360; set r_picmip 4; set r_skipBackEnd 1; set com_maxfps 30\n"
              "set s_initsound 0; set in_nograb 1; set rate 90000\n" +
                  config);
  return display.Line({kLaunch, "client", home});
}

// The game makes its pipe a moment before it opens it, and a pipe that no one has open keeps
// nothing. So this fails until there is a reader.
bool WriteToPipe(const std::string& path, const std::string& line) {
  const int pipe = open(path.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC);
  if (pipe < 0) return false;
  const ssize_t written = write(pipe, line.data(), line.size());
  close(pipe);
  return written == std::ssize(line);
}

size_t CountOf(const std::string& part, const std::string& text) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace

std::vector<std::string> FindAll(const std::string& text, const std::string& pattern) {
  const std::regex regex(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), regex, 1), {}};
}

Game::Game(std::vector<std::string> command_line, std::string folder)
    : folder_(std::move(folder)), process_(std::move(command_line)) {}

// Only a signal that can be caught is passed on to the game.
Game::~Game() { process_.Signal(SIGTERM); }

void Game::Do(const std::string& commands) {
  const std::string console = folder_ + "/console";
  bool is_sent = false;
  Eventually([&] {
    is_sent = WriteToPipe(console, commands + "\n");
    return is_sent || !process_.running();
  });
  if (!is_sent) throw std::runtime_error("the game takes no commands:\n" + Log());
}

std::string Game::Ask(const std::string& commands) {
  ++question_count_;
  const std::string start = fmt::format("question {}.", question_count_);
  const std::string end = fmt::format("answered {}.", question_count_);
  Do(fmt::format("echo {}; {}; echo {}", start, commands, end));
  Await(end);
  const std::string log = Log();
  const size_t from = log.find('\n', log.find(start)) + 1;
  return log.substr(from, log.find(end) - from);
}

void Game::Await(const std::string& text, size_t times) {
  Eventually([&] { return CountOf(text, Log()) >= times || !process_.running(); });
  if (CountOf(text, Log()) >= times) return;
  throw std::runtime_error(fmt::format("the game never said \"{}\", but:\n{}", text, Log()));
}

Outcome Game::Wait() {
  if (Eventually([&] { return !process_.running(); })) return process_.Wait();
  throw std::runtime_error("the game never ended, but said:\n" + Log());
}

Outcome Game::Quit() {
  Do("quit");
  return Wait();
}

GameServer::GameServer(const std::string& home, const std::string& config, const std::string& mod)
    : Game(PrepareServer(home, config, mod), home + "/" + mod) {}

std::string GameServer::Address() {
  Await("Game Initialization");
  return FindAll(Log(), R"(Opening IP socket: (\S+))").back();
}

std::string GameServer::Match(size_t index) {
  const auto matches = [&] { return FindAll(Log(), R"(Reel: recording ([^ \n]+)\n)"); };
  if (!Eventually([&] { return matches().size() > index; })) {
    throw std::runtime_error("no match started:\n" + Log());
  }
  return matches()[index];
}

void GameServer::AwaitViewers(const std::vector<std::string>& names) {
  const auto viewers = [&] {
    std::vector<std::string> found = FindAll(Ask("reel_status"), "Reel: (.*) is watching");
    std::ranges::sort(found);
    return found;
  };
  if (Eventually([&] { return viewers() == names; })) return;
  throw std::runtime_error(
      fmt::format("the viewers were never {}:\n{}", json(names).dump(), Log().substr(0, 20000)));
}

GameClient::GameClient(const reel::test::Display& display, const std::string& home,
                       const std::string& config)
    : Game(PrepareClient(display, home, config), home + "/baseoa") {}

void GameClient::Join(GameServer& server) {
  ++join_count_;
  Do("set activeAction \"echo The first snapshot has come.\"; connect " + server.Address());
  Await("The first snapshot has come.", join_count_);
}

void GameClient::MoveTo(const std::string& position_and_yaw) {
  const auto where = [&] { return FindAll(Ask("wait 8; viewpos"), R"((\(.*\) : .*))"); };
  std::vector<std::string> last = where();
  Do("setviewpos " + position_and_yaw);
  Eventually([&] { return where() != last; });
  Eventually([&] {
    const std::vector<std::string> before = std::exchange(last, where());
    return last == before;
  });
}

void GameClient::StartDemo() { Ask("record test"); }

std::vector<DemoFrame> GameClient::StopDemo() {
  Ask("wait 20; stoprecord");  // The frames that are on their way are wanted too.
  return ReadDemo(folder_ + "/demos/test.dm_71");
}

void OpenArenaTest::StartServer(const std::string& config, const std::string& mod) {
  server.emplace(dir / "server",
                 fmt::format("set reel_server {}; set reel_token {}\n{}", service.grpc,
                             Token({"--scope", "record"}), config),
                 mod);
}

GameClient& OpenArenaTest::NewClient(const std::string& name, const std::string& config) {
  if (!display) display.emplace();
  clients.push_back(std::make_unique<GameClient>(*display, dir / name,
                                                 fmt::format("set name {}\n{}", name, config)));
  return *clients.back();
}

std::string OpenArenaTest::Token(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"reel", "token", "--auth-key", key});
  const std::string line = Execute(std::move(arguments)).out;
  return line.substr(0, line.find('\n'));
}

std::string OpenArenaTest::Reel(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "reel");
  arguments.insert(arguments.end(), {"--server", service.grpc, "--token", token});
  const Outcome outcome = Execute(std::move(arguments));
  if (outcome.code != 0) throw std::runtime_error(outcome.err);
  return outcome.out;
}

json OpenArenaTest::ReelJson(std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  return json::parse(Reel(std::move(arguments)));
}

std::string OpenArenaTest::IdOf(const std::string& match, const std::string& name) {
  const json players = ReelJson({"info", match})["players"];
  for (const json& player : players) {
    if (player["name"] == name) return player["player"];
  }
  throw std::runtime_error(fmt::format("{} is not among {}", name, players.dump()));
}

}  // namespace reel::quake3::test
