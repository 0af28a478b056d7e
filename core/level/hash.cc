#include "absl/strings/escaping.h"

#include "core/level/level.h"
#include "openssl/sha.h"

namespace reel {

std::string Sha256OfLevel(std::string_view glb) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(glb.data()), glb.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return absl::BytesToHexString(digest);
}

std::string ContentVersionOf(std::string_view glb) {
  return Sha256OfLevel(glb).substr(0, SHA256_DIGEST_LENGTH);
}

}  // namespace reel
