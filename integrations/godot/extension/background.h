// Runs the calls that block on threads of their own, so that the game never waits for them.
#pragma once

#include <functional>
#include <future>

namespace reel_godot {

// Use these only on the main thread. The work must not touch a Variant.
std::shared_future<void> RunInBackground(std::function<void()> work);
bool IsDone(const std::shared_future<void>& work);

// The engine calls this as it shuts down, so a recording that was closed is never cut short.
void WaitForBackground();

}  // namespace reel_godot
