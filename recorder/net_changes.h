// Joins the changes of several ticks, for when there is no room to keep the ticks themselves.
#pragma once

#include "reel/delta.h"

namespace reel {

// Appends one of the changes of `from` to `to`.
void CopyChange(const Delta& from, const Delta::Change& change, Delta& to);

// Makes `step` lead straight to the world of `next`, after a gap. Its own events and packets are
// lost with its tick.
void SkipTo(const Step& next, Step& step);

// Takes out every change that a later one undoes. What is left makes the same world.
void KeepNetChanges(Delta& delta);

}  // namespace reel
