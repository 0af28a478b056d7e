// A client that links no gRPC. It fetches a kill cam with the HTTP library that its platform has,
// here libcurl, and hands the bytes to Reel. A token is taken from REEL_TOKEN.
//
//   example-http-client http://127.0.0.1:7421 MATCH VICTIM
#include <curl/curl.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>

#include "reel/file.h"
#include "reel/player.h"

namespace {

std::string Escaped(const std::string& text) {
  const std::unique_ptr<char, void (*)(void*)> escaped(curl_easy_escape(nullptr, text.c_str(), 0),
                                                       curl_free);
  return escaped.get();
}

size_t Append(const char* bytes, size_t /*one*/, size_t size, void* body) {
  static_cast<std::string*>(body)->append(bytes, size);
  return size;
}

absl::StatusOr<std::string> Fetch(const std::string& url, const char* token) {
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
  std::string body;
  curl_easy_setopt(curl.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
  curl_easy_setopt(curl.get(), CURLOPT_XOAUTH2_BEARER, token);
  curl_easy_setopt(curl.get(), CURLOPT_TIMEOUT, 30L);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, Append);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &body);
  const CURLcode code = curl_easy_perform(curl.get());
  if (code != CURLE_OK) return absl::UnavailableError(curl_easy_strerror(code));
  long status = 0;
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
  if (status != 200) return absl::UnknownError(body);
  return body;
}

absl::Status Watch(const std::string& service, const std::string& match,
                   const std::string& victim) {
  absl::StatusOr<std::string> bytes =
      Fetch(service + "/v1/matches/=" + Escaped(match) + "/killcam.reel?victim=" + Escaped(victim),
            std::getenv("REEL_TOKEN"));
  if (!bytes.ok()) return bytes.status();
  const auto file = reel::OpenBytes(*std::move(bytes), "the kill cam");
  if (!file.ok()) return file.status();

  reel::Player player((*file)->KillCam({.victim = victim}));
  while (player.Wait(std::chrono::seconds(10), 1.0 / 60) &&
         player.Advance(1.0 / 60) == reel::Player::State::kPlaying) {
    for (const reel::Event& event : player.events()) {
      std::printf("tick %d: %s, %s, %s\n", static_cast<int>(event.tick), event.type.c_str(),
                  event.actor.c_str(), event.target.c_str());
    }
  }
  return player.status();
}

}  // namespace

int main(int argc, char** argv) {
  const absl::Status status = argc == 4 ? Watch(argv[1], argv[2], argv[3])
                                        : absl::InvalidArgumentError("give it URL MATCH VICTIM");
  if (!status.ok()) std::fprintf(stderr, "%s\n", status.ToString().c_str());
  return status.ok() ? 0 : 1;
}
