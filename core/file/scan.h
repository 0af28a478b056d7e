#pragma once

namespace reel {

// How closely a .reel file is looked at when it is opened.
enum class Scan {
  kIfDamaged,  // Trusts a sound index, and reads nothing else but the header.
  kAlways,     // Checks every byte, and lists only what is intact.
};

}  // namespace reel
