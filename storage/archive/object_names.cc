#include "storage/archive/object_names.h"

#include <charconv>

#include "absl/strings/ascii.h"
#include "fmt/core.h"
#include "xxhash.h"

#include "storage/db/keys.h"

namespace reel {
namespace {

constexpr size_t kDigits = 16;

std::string ObjectStem(uint64_t edition, uint64_t hash) {
  return fmt::format("{:016}-{:016x}", edition, hash);
}

// The name is only there for people to read. The hash is what keeps ids apart.
std::string NameWithHash(std::string_view readable, std::string_view id) {
  constexpr size_t kMaxNameLength = 100;
  std::string name(readable.substr(0, kMaxNameLength));
  for (char& letter : name) {
    if (!absl::ascii_isalnum(letter) && letter != '-') letter = '_';
  }
  const XXH128_hash_t hash = XXH3_128bits(id.data(), id.size());
  return fmt::format("{}-{:016x}{:016x}", name, hash.high64, hash.low64);
}

}  // namespace

std::string LevelObjectKey(const v1::LevelId& id) {
  return kLevelFolder + NameWithHash(id.map(), keys::Level("", id)) + ".level";
}

std::string FolderOf(const std::string& match) { return NameWithHash(match, match) + "/"; }

std::string ObjectKey(const std::string& match, const v1::ArchivedFile& file,
                      std::string_view extension) {
  return (FolderOf(match) + ObjectStem(file.edition(), file.hash())).append(extension);
}

std::optional<ObjectName> ObjectName::Parse(std::string_view key) {
  const size_t start = key.find('/') + 1;
  const std::string_view stem = key.substr(start, 2 * kDigits + 1);
  const std::string_view extension = key.substr(start + stem.size());
  if (start == 0 || (extension != kFileExtension && extension != kCardExtension)) {
    return std::nullopt;
  }
  ObjectName name{.folder = std::string(key.substr(0, start)),
                  .is_card = extension == kCardExtension};
  std::from_chars(stem.data(), stem.data() + kDigits, name.edition);
  std::from_chars(stem.data() + kDigits + 1, stem.data() + stem.size(), name.hash, 16);
  return stem == ObjectStem(name.edition, name.hash) ? std::optional(name) : std::nullopt;
}

}  // namespace reel
