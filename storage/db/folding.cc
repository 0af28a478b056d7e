#include "storage/db/folding.h"

#include <glib.h>

#include <memory>

#include "absl/strings/str_split.h"

namespace reel {

std::string Folded(std::string_view text) {
  using GlibText = std::unique_ptr<char, decltype(&g_free)>;
  if (text.empty()) return "";
  // It is normalised first, since only then do letters such as "𝐁" have a case, and again
  // afterwards, since folding takes some letters apart.
  const GlibText plain(g_utf8_normalize(text.data(), std::ssize(text), G_NORMALIZE_NFKC), g_free);
  if (plain == nullptr) return "";
  const GlibText caseless(g_utf8_casefold(plain.get(), -1), g_free);
  return GlibText(g_utf8_normalize(caseless.get(), -1, G_NORMALIZE_NFKC), g_free).get();
}

std::vector<std::string> FoldedWords(std::string_view text) {
  return absl::StrSplit(Folded(text), absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty());
}

}  // namespace reel
