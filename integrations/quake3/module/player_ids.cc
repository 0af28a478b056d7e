#include "integrations/quake3/module/player_ids.h"

#include <fcntl.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <unistd.h>

#include <fstream>
#include <span>
#include <stdexcept>
#include <vector>

#include "fmt/format.h"
#include "fmt/ranges.h"

#include "integrations/quake3/game/text.h"

namespace reel::quake3 {
namespace {

constexpr size_t kIdBytes = 8;
constexpr size_t kKeyBytes = 32;

std::string Hex(std::span<const unsigned char> bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::string KeyedHash(const std::string& key, const std::string& text) {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  if (HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
           reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data(),
           nullptr) == nullptr) {
    throw std::runtime_error("OpenSSL cannot make an HMAC");
  }
  return Hex(std::span(digest).first(kIdBytes));
}

// Leaves a file that exists as it is.
void CreatePrivateFile(const std::string& path, const std::string& text) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return;
  const bool is_whole = write(file, text.data(), text.size()) == std::ssize(text);
  close(file);
  if (!is_whole) unlink(path.c_str());
}

}  // namespace

std::string RandomHex(size_t byte_count) {
  std::vector<unsigned char> bytes(byte_count);
  if (RAND_bytes(bytes.data(), static_cast<int>(byte_count)) != 1) {
    throw std::runtime_error("OpenSSL has no random numbers");
  }
  return Hex(bytes);
}

const std::string& PlayerIds::Of(int client) {
  if (slots_[client].id.empty()) slots_[client].id = MakeId(client);
  return slots_[client].id;
}

std::string PlayerIds::MakeId(int client) {
  if (IsBot(client)) return "bot-" + RandomHex(kIdBytes);
  const std::string guid = InfoValue(engine_.UserInfo(client), "cl_guid");
  if (guid.empty()) return RandomHex(kIdBytes);

  // OpenArena turns away a second client that has the same GUID, but a mod may not.
  const std::string hash = KeyedHash(Key(), guid);
  std::string id = hash;
  for (int copy = 2; IsInUse(id); ++copy) id = fmt::format("{}-{}", hash, copy);
  return id;
}

bool PlayerIds::IsInUse(const std::string& id) const {
  for (int client = 0; client < kMaxClients; ++client) {
    if (game_.IsConnected(client) && slots_[client].id == id) return true;
  }
  return false;
}

// The file is above the game's folders, so neither the console nor a download can reach it.
const std::string& PlayerIds::Key() {
  if (!key_.empty()) return key_;
  const std::string path = engine_.Cvar("fs_homepath") + "/reel-player-ids.key";
  const std::string new_key = RandomHex(kKeyBytes);
  CreatePrivateFile(path, new_key + "\n");
  std::ifstream(path) >> key_;
  if (key_.size() < new_key.size()) {
    key_ = new_key;
    engine_.Print(fmt::format(
        "cannot keep a key in {}, so players' ids will change when the server restarts", path));
  }
  return key_;
}

}  // namespace reel::quake3
