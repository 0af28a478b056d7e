#include "tools/reel/safe_file_name.h"

#include <array>
#include <memory>

#include "glib.h"

namespace reel {

std::string Slug(std::string_view text) {
  constexpr size_t kMostCharacters = 60;  // Each may take four bytes, and a name may have 255.
  const std::unique_ptr<gchar, void (*)(gpointer)> valid(
      g_utf8_make_valid(text.data(), std::ssize(text)), g_free);
  std::string slug;
  size_t characters = 0;
  for (const gchar* next = valid.get(); *next != '\0' && characters < kMostCharacters;
       next = g_utf8_next_char(next)) {
    const gunichar letter = g_utf8_get_char(next);
    const bool in_word = !slug.empty() && slug.back() != '-';
    // A mark belongs to the letter before it, as a Thai vowel does.
    const bool is_kept =
        g_unichar_isalnum(letter) != 0 || (in_word && g_unichar_ismark(letter) != 0);
    if (!is_kept && !in_word) continue;
    std::array<gchar, 6> bytes{};
    slug.append(bytes.data(),
                g_unichar_to_utf8(is_kept ? g_unichar_tolower(letter) : '-', bytes.data()));
    ++characters;
  }
  if (slug.ends_with('-')) slug.pop_back();
  return slug;
}

}  // namespace reel
