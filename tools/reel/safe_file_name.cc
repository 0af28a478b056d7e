#include "tools/reel/safe_file_name.h"

#include <array>
#include <memory>

#include "glib.h"

namespace reel {

std::string SafeFileName(std::string_view text) {
  constexpr size_t kMaxCharacters = 60;  // Each may take four bytes, and a name may have 255.
  const std::unique_ptr<gchar, void (*)(gpointer)> valid(
      g_utf8_make_valid(text.data(), std::ssize(text)), g_free);
  std::string name;
  size_t characters = 0;
  for (const gchar* next = valid.get(); *next != '\0' && characters < kMaxCharacters;
       next = g_utf8_next_char(next)) {
    const gunichar letter = g_utf8_get_char(next);
    const bool in_word = !name.empty() && name.back() != '-';
    // A mark belongs to the letter before it, as a Thai vowel does.
    const bool is_kept =
        g_unichar_isalnum(letter) != 0 || (in_word && g_unichar_ismark(letter) != 0);
    if (!is_kept && !in_word) continue;
    const gunichar replacement = is_kept ? g_unichar_tolower(letter) : '-';
    std::array<gchar, 6> bytes{};
    const gint length = g_unichar_to_utf8(replacement, bytes.data());
    name.append(bytes.data(), length);
    ++characters;
  }
  if (name.ends_with('-')) name.pop_back();
  return name;
}

}  // namespace reel
