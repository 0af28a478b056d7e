#include "integrations/quake3/module/settings.h"

#include <charconv>
#include <stdexcept>

#include "fmt/format.h"

namespace reel::quake3 {
namespace {

double ReadNumber(const Engine& engine, const char* name, double least, double most) {
  const std::string text = engine.Cvar(name);
  const char* const end = text.data() + text.size();
  double value = 0;
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error == std::errc() && stop == end && value >= least && value <= most) return value;
  throw std::runtime_error(
      fmt::format("{} is \"{}\", and must be a number from {} to {}", name, text, least, most));
}

}  // namespace

void Settings::Register(const Engine& engine) {
  engine.RegisterCvar("reel_server", "");
  engine.RegisterCvar("reel_token", "");
  engine.RegisterCvar("reel_killCams", "1");
  engine.RegisterCvar("reel_killCamBefore", "4");
  engine.RegisterCvar("reel_killCamAfter", "1");
  engine.RegisterCvar("reel_playOfTheMatch", "1");
}

Settings Settings::Read(const Engine& engine) {
  const std::string server = engine.Cvar("reel_server");
  if (server.empty()) throw std::runtime_error("reel_server is not set");
  if (server == "http:" || server == "https:") {
    throw std::runtime_error(
        "reel_server was cut short at \"//\", which starts a comment. Put the URL in quotes");
  }
  return {.server = server,
          .token = engine.Cvar("reel_token"),
          .kill_cams = ReadNumber(engine, "reel_killCams", 0, 1) != 0,
          .seconds_before = ReadNumber(engine, "reel_killCamBefore", 1, 15),
          .seconds_after = ReadNumber(engine, "reel_killCamAfter", 0.1, 5),
          .play_of_the_match = ReadNumber(engine, "reel_playOfTheMatch", 0, 1) != 0};
}

Handle<reel_source> Settings::Connect() const {
  constexpr double kTimeoutSeconds = 3;  // A replay that comes later is of no use.
  const reel_connect_options options{.size = sizeof(options),
                                     .token = token.c_str(),
                                     .call_timeout_seconds = kTimeoutSeconds,
                                     .outage_timeout_seconds = kTimeoutSeconds};
  return Open<reel_source>(reel_connect, server.c_str(), &options);
}

}  // namespace reel::quake3
